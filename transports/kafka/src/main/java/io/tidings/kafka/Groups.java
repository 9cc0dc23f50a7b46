package io.tidings.kafka;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsSpec;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupIdNotFoundException;

/** Looks at consumer groups from outside. One that does not exist is like one with no members and no offsets. */
record Groups(Admin admin) {
    private static final Set<Class<? extends KafkaException>> MISSING = Set.of(GroupIdNotFoundException.class);

    Map<TopicPartition, Checkpoint> checkpoints(String group) {
        return askCheckpoints(List.of(group)).apply(group);
    }

    /** The ids of a group's members. */
    Set<String> members(String group) {
        return askMembers(List.of(group)).apply(group);
    }

    /** Asks about several groups at once. The function waits for the answer about one. */
    Function<String, Map<TopicPartition, Checkpoint>> askCheckpoints(List<String> groups) {
        var answers = admin.listConsumerGroupOffsets(
                groups.stream().collect(Collectors.toMap(group -> group, group -> new ListConsumerGroupOffsetsSpec())));
        return group -> Failures.awaitUnless(
                        MISSING, "read the offsets of the group " + group, answers.partitionsToOffsetAndMetadata(group))
                .orElse(Map.of())
                .entrySet()
                .stream()
                .filter(committed -> committed.getValue() != null)
                .collect(Collectors.toMap(Map.Entry::getKey, committed -> Checkpoint.decode(committed.getValue())));
    }

    /** Like {@link #askCheckpoints}. */
    Function<String, Set<String>> askMembers(List<String> groups) {
        var answers = admin.describeConsumerGroups(groups).describedGroups();
        return group ->
                Failures.awaitUnless(MISSING, "describe the group " + group, requireNonNull(answers.get(group)))
                        .stream()
                        .flatMap(description -> description.members().stream())
                        .map(MemberDescription::consumerId)
                        .collect(Collectors.toSet());
    }
}

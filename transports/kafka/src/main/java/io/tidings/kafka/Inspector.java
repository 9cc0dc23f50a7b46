package io.tidings.kafka;

import static java.util.Objects.requireNonNull;

import io.tidings.Address;
import io.tidings.DeadLetterQuery;
import io.tidings.MessagingException;
import io.tidings.SourceStatus;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Works out what sources hold from their groups' checkpoints, which trail the consumers by a tenth of a second. */
record Inspector(Broker broker, Clock clock) {
    List<SourceStatus> inspect(Set<Address.Source> known) {
        Names names = broker.names();
        Set<String> topics = broker.cluster()
                .ask("list its topics", admin -> admin.listTopics().names());
        Stream<Address.Source> listed = topics.stream().flatMap(topic -> names.sourceOfDead(topic).stream());
        return Stream.concat(known.stream(), listed)
                .distinct()
                .filter(source -> topics.containsAll(names.consumed(source)))
                .sorted(Comparator.comparing(names::group))
                .flatMap(source -> inspect(source, known.contains(source)).stream())
                .toList();
    }

    private Optional<SourceStatus> inspect(Address.Source source, boolean known) {
        try {
            return Optional.of(status(source, known));
        } catch (MessagingException e) {
            boolean justDeleted = e.getCause() instanceof UnknownTopicOrPartitionException;
            boolean anothersSecret = !known && e.getCause() instanceof AuthorizationException;
            if (justDeleted || anothersSecret) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private SourceStatus status(Address.Source source, boolean known) {
        Cluster cluster = broker.cluster();
        String group = broker.names().group(source);
        List<TopicPartition> partitions = cluster.partitions(broker.names().consumed(source));
        Map<TopicPartition, Checkpoint> checkpoints = cluster.checkpoints(group);
        Map<TopicPartition, Long> starts = cluster.starts(partitions);
        Map<TopicPartition, Long> ends = cluster.ends(partitions);
        long backlog = 0;
        List<Instant> oldest = new ArrayList<>();
        for (TopicPartition partition : partitions) {
            Checkpoint checkpoint = checkpoints.getOrDefault(partition, Checkpoint.at(0));
            long waiting =
                    checkpoint.backlog(requireNonNull(starts.get(partition)), requireNonNull(ends.get(partition)));
            backlog += waiting;
            // The age takes a read of the record, which is too dear for every source on the cluster.
            if (known && waiting > 0 && !partition.topic().equals(broker.names().retry(source))) {
                broker.log().scan(partition, checkpoint.offset(), record -> {
                    oldest.add(Instant.ofEpochMilli(record.timestamp()));
                    return false;
                });
            }
        }
        return new SourceStatus(
                source,
                backlog,
                oldest.stream().map(this::age).max(Comparator.naturalOrder()).orElse(null),
                broker.deadLetters().count(DeadLetterQuery.all(), Set.of(source)),
                cluster.members(group).isEmpty() ? null : Duration.ZERO);
    }

    private Duration age(Instant sent) {
        Duration age = Duration.between(sent, clock.instant());
        return age.isNegative() ? Duration.ZERO : age;
    }
}

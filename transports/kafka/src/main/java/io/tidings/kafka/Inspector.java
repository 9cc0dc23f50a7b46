package io.tidings.kafka;

import static java.util.Objects.requireNonNull;

import io.tidings.Address;
import io.tidings.ConfigurationException;
import io.tidings.DeadLetterQuery;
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
            return Optional.of(status(source));
        } catch (ConfigurationException denied) {
            if (known) {
                throw denied;
            }
            return Optional.empty(); // another application's, whose group this one may not see
        }
    }

    private SourceStatus status(Address.Source source) {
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
            if (waiting > 0 && !partition.topic().equals(broker.names().retry(source))) {
                broker.log()
                        .scan(
                                partition,
                                checkpoint.offset(),
                                record -> !oldest.add(Instant.ofEpochMilli(record.timestamp())));
            }
        }
        Instant now = clock.instant();
        return new SourceStatus(
                source,
                backlog,
                oldest.stream()
                        .min(Comparator.naturalOrder())
                        .map(sent -> sent.isAfter(now) ? Duration.ZERO : Duration.between(sent, now))
                        .orElse(null),
                new DeadLetters(broker).count(DeadLetterQuery.all(), Set.of(source)),
                cluster.members(group).isEmpty() ? null : Duration.ZERO);
    }
}

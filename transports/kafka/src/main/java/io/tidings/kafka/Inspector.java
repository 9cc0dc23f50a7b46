package io.tidings.kafka;

import io.tidings.Address;
import io.tidings.ConfigurationException;
import io.tidings.DeadLetterQuery;
import io.tidings.SourceStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;

/**
 * One look at what the sources on a cluster hold, by their groups' checkpoints, which trail the consumers by a tenth
 * of a second. It asks about all sources together, as a cluster can have hundreds.
 */
final class Inspector {
    private final Broker broker;
    private final Instant now;
    private final Set<Address.Source> known;
    private final List<Address.Source> sources;
    private final Function<String, Map<TopicPartition, Checkpoint>> checkpoints;
    private final Function<String, Set<String>> members;
    private final Map<String, List<TopicPartition>> partitions;
    private final Map<TopicPartition, Long> starts;
    private final Map<TopicPartition, Long> ends;

    Inspector(Broker broker, Instant now, Set<Address.Source> known) {
        this.broker = broker;
        this.now = now;
        this.known = known;
        Names names = broker.names();
        Cluster cluster = broker.cluster();
        Set<String> topics =
                cluster.ask("list its topics", admin -> admin.listTopics().names());
        sources = Stream.concat(known.stream(), topics.stream().flatMap(topic -> names.sourceOfDead(topic).stream()))
                .distinct()
                .filter(source -> topics.containsAll(names.consumed(source)))
                .sorted(Comparator.comparing(Address::toString))
                .toList();
        List<String> groups = sources.stream().map(names::group).toList();
        checkpoints = cluster.groups().askCheckpoints(groups);
        members = cluster.groups().askMembers(groups);
        List<TopicPartition> all = cluster.partitions(sources.stream()
                .flatMap(source -> Stream.concat(Stream.of(names.main(source)), names.owned(source).stream()))
                .collect(Collectors.toSet()));
        partitions = all.stream().collect(Collectors.groupingBy(TopicPartition::topic));
        starts = cluster.starts(all);
        ends = cluster.ends(all);
    }

    List<SourceStatus> statuses() {
        List<SourceStatus> statuses = new ArrayList<>();
        for (Address.Source source : sources) {
            try {
                statuses.add(status(source));
            } catch (ConfigurationException denied) {
                if (known.contains(source)) {
                    throw denied;
                }
                // It is another application's, which this one may not look into.
            }
        }
        return statuses;
    }

    private SourceStatus status(Address.Source source) {
        Names names = broker.names();
        Map<TopicPartition, Checkpoint> committed = checkpoints.apply(names.group(source));
        long backlog = 0;
        List<Duration> ages = new ArrayList<>();
        for (String topic : names.consumed(source)) {
            for (TopicPartition partition : partitions.getOrDefault(topic, List.of())) {
                Checkpoint checkpoint = committed.getOrDefault(partition, Checkpoint.at(0));
                long waiting = checkpoint.backlog(starts.getOrDefault(partition, 0L), ends.getOrDefault(partition, 0L));
                backlog += waiting;
                // The age takes a read of the record, which is too dear for every source on the cluster.
                if (waiting > 0 && known.contains(source) && !topic.equals(names.retry(source))) {
                    broker.log().scan(partition, checkpoint.offset(), record -> {
                        ages.add(Duration.ofMillis(Math.max(0, now.toEpochMilli() - record.timestamp())));
                        return false;
                    });
                }
            }
        }
        boolean everParked = ends.getOrDefault(new TopicPartition(names.dead(source), 0), 0L) > 0;
        return new SourceStatus(
                source,
                backlog,
                ages.isEmpty() ? null : Collections.max(ages),
                everParked ? broker.deadLetters().count(DeadLetterQuery.all(), Set.of(source)) : 0,
                members.apply(names.group(source)).isEmpty() ? null : Duration.ZERO);
    }
}

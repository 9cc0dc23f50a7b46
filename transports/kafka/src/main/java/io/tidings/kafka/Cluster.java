package io.tidings.kafka;

import io.tidings.ConfigurationException;
import io.tidings.MessagingException;
import io.tidings.TransportUnavailableException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.errors.UnsupportedVersionException;

/** What the transport asks of the admin client. Failures come as the contract's exceptions. */
final class Cluster implements AutoCloseable {
    private static final int PING_MILLIS = 15_000;

    private final Admin admin;

    Cluster(Admin admin) {
        this.admin = admin;
    }

    /** Asks for something, and waits for it. */
    <T> T ask(String action, Function<Admin, Future<T>> request) {
        return Failures.await(action, request.apply(admin));
    }

    /** Like {@link #ask}, and empty if the answer is one of some refusals. */
    <T> Optional<T> askUnless(
            Set<Class<? extends KafkaException>> refusals, String action, Function<Admin, Future<T>> request) {
        return Failures.awaitUnless(refusals, action, request.apply(admin));
    }

    void ping(Duration limit) {
        DescribeClusterOptions brief =
                new DescribeClusterOptions().timeoutMs(Math.clamp(limit.toMillis(), 1_000, PING_MILLIS));
        Failures.await(
                "be reached at tidings.kafka.bootstrap-servers",
                admin.describeCluster(brief).clusterId());
    }

    /** The {@code host:port} of each broker that is up. */
    List<String> addresses() {
        return Failures.await("list its brokers", admin.describeCluster().nodes()).stream()
                .map(node -> node.host() + ":" + node.port())
                .toList();
    }

    /** Counts the brokers, also those that are down for now where the cluster tells of them. */
    int brokers() {
        String action = "list its brokers";
        DescribeClusterOptions all = new DescribeClusterOptions().includeFencedBrokers(true);
        return Failures.awaitUnless(
                        Set.of(UnsupportedVersionException.class),
                        action,
                        admin.describeCluster(all).nodes())
                .orElseGet(() -> Failures.await(action, admin.describeCluster().nodes()))
                .size();
    }

    /** Describes those of these topics that exist. */
    Map<String, TopicDescription> describe(Collection<String> topics) {
        Map<String, TopicDescription> found = new HashMap<>();
        admin.describeTopics(topics)
                .topicNameValues()
                .forEach((topic, answer) -> Failures.awaitUnless(
                                Set.of(UnknownTopicOrPartitionException.class), "describe the topic " + topic, answer)
                        .ifPresent(description -> found.put(topic, description)));
        return found;
    }

    /** The number of partitions of each of these topics that exists. */
    Map<String, Integer> sizes(Collection<String> topics) {
        return describe(topics).values().stream()
                .collect(Collectors.toMap(
                        TopicDescription::name, topic -> topic.partitions().size()));
    }

    /** The partitions of those of these topics that exist. */
    List<TopicPartition> partitions(Collection<String> topics) {
        return sizes(topics).entrySet().stream()
                .flatMap(topic -> IntStream.range(0, topic.getValue())
                        .mapToObj(index -> new TopicPartition(topic.getKey(), index)))
                .toList();
    }

    /** Begins to check that topics exist, and does not wait. */
    Future<?> probe(Collection<String> topics) {
        return admin.describeTopics(topics).allTopicNames();
    }

    /** The first offsets of those of these partitions that exist. */
    Map<TopicPartition, Long> starts(Collection<TopicPartition> partitions) {
        return offsets(partitions, OffsetSpec.earliest());
    }

    /** The offsets after the last committed records of those of these partitions that exist. */
    Map<TopicPartition, Long> ends(Collection<TopicPartition> partitions) {
        return offsets(partitions, OffsetSpec.latest());
    }

    Groups groups() {
        return new Groups(admin);
    }

    /** Creates topics, unless another node just has, and returns once all their partitions are served. */
    void create(List<NewTopic> topics) {
        List<String> names = topics.stream().map(NewTopic::name).toList();
        admin.createTopics(topics).values().forEach((topic, answer) -> {
            try {
                Failures.awaitUnless(Set.of(TopicExistsException.class), "create the topic " + topic, answer);
            } catch (TransportUnavailableException e) {
                throw e;
            } catch (MessagingException e) {
                throw new ConfigurationException(
                        e.getMessage() + " Correct that, or create the topic beforehand.", e.getCause());
            }
        });
        // The brokers learn of a topic later than the controller does. Records that reach a partition before its
        // leader is ready are retried, and can then be overtaken.
        awaitBrokers("the creation of " + names, () -> areServed(names));
    }

    /** Deletes those of these topics that exist, and returns once the brokers say so. */
    void delete(List<String> topics) {
        admin.deleteTopics(topics)
                .topicNameValues()
                .forEach((topic, answer) -> Failures.awaitUnless(
                        Set.of(UnknownTopicOrPartitionException.class), "delete the topic " + topic, answer));
        awaitBrokers("the deletion of " + topics, () -> sizes(topics).isEmpty());
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }

    private boolean areServed(List<String> topics) {
        List<TopicPartition> partitions = partitions(topics);
        return partitions.stream().map(TopicPartition::topic).distinct().count() == topics.size()
                && ends(partitions).size() == partitions.size();
    }

    private Map<TopicPartition, Long> offsets(Collection<TopicPartition> partitions, OffsetSpec which) {
        Map<TopicPartition, OffsetSpec> request =
                partitions.stream().collect(Collectors.toMap(partition -> partition, partition -> which));
        ListOffsetsResult answers = admin.listOffsets(request, new ListOffsetsOptions(IsolationLevel.READ_COMMITTED));
        Set<TopicPartition> existing = request.keySet();
        Map<TopicPartition, Long> offsets = new HashMap<>();
        for (TopicPartition partition : partitions) {
            // The admin client keeps asking the last leader of a deleted topic until its time is up.
            while (existing.contains(partition) && !isAnsweredSoon(answers.partitionResult(partition))) {
                existing = Set.copyOf(
                        partitions(existing.stream().map(TopicPartition::topic).collect(Collectors.toSet())));
            }
            if (existing.contains(partition)) {
                Failures.awaitUnless(
                                Set.of(UnknownTopicOrPartitionException.class),
                                "find the offsets of " + partition,
                                answers.partitionResult(partition))
                        .ifPresent(found -> offsets.put(partition, found.offset()));
            }
        }
        return offsets;
    }

    private static boolean isAnsweredSoon(Future<?> answer) {
        try {
            answer.get(500, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | TimeoutException e) {
            return answer.isDone();
        }
        return true;
    }

    private static void awaitBrokers(String change, BooleanSupplier known) {
        for (int attempt = 0; !known.getAsBoolean(); attempt++) {
            if (attempt == 100) {
                throw new TransportUnavailableException("Kafka's brokers have not caught up with " + change + ".");
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10 + 5L * attempt));
        }
    }
}

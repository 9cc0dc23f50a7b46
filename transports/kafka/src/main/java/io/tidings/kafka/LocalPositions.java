package io.tidings.kafka;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.OffsetCommitCallback;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** The positions of a temporary subscription. They are in memory alone, so not even a crash leaves anything behind. */
final class LocalPositions implements IPositions {
    private final Cluster cluster;
    private final List<String> topics;
    private final Map<TopicPartition, Checkpoint> checkpoints = new ConcurrentHashMap<>();

    /** Begins at the topic's present end. */
    LocalPositions(Cluster cluster, String topic) {
        this.cluster = cluster;
        this.topics = List.of(topic);
        cluster.ends(cluster.partitions(topics))
                .forEach((partition, end) -> checkpoints.put(partition, Checkpoint.at(end)));
    }

    @Override
    public @Nullable String group() {
        return null;
    }

    @Override
    public List<String> topics() {
        return topics;
    }

    @Override
    public void join(Consumer<?, ?> consumer, ConsumerRebalanceListener listener) {
        List<TopicPartition> partitions = cluster.partitions(topics);
        consumer.assign(partitions);
        listener.onPartitionsAssigned(partitions);
    }

    @Override
    public String memberId(Consumer<?, ?> consumer) {
        return "local";
    }

    @Override
    public Set<String> members() {
        return Set.of();
    }

    @Override
    public Map<TopicPartition, Checkpoint> read() {
        return Map.copyOf(checkpoints);
    }

    @Override
    public void commit(
            Consumer<?, ?> consumer, Map<TopicPartition, Checkpoint> changed, OffsetCommitCallback callback) {
        checkpoints.putAll(changed);
        callback.onComplete(Map.of(), null);
    }
}

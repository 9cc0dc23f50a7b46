package io.tidings.kafka;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetCommitCallback;
import org.apache.kafka.common.TopicPartition;

/** The positions of a durable source, which are those of its consumer group. */
record GroupPositions(Cluster cluster, String group, List<String> topics) implements IPositions {
    @Override
    public void join(Consumer<?, ?> consumer, ConsumerRebalanceListener listener) {
        consumer.subscribe(topics, listener);
    }

    @Override
    public String memberId(Consumer<?, ?> consumer) {
        return consumer.groupMetadata().memberId();
    }

    @Override
    public Set<String> members() {
        return cluster.groups().members(group);
    }

    @Override
    public Map<TopicPartition, Checkpoint> read() {
        return cluster.groups().checkpoints(group);
    }

    @Override
    public void commit(
            Consumer<?, ?> consumer, Map<TopicPartition, Checkpoint> checkpoints, OffsetCommitCallback callback) {
        Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
        checkpoints.forEach((partition, checkpoint) -> offsets.put(partition, checkpoint.encode()));
        consumer.commitAsync(offsets, callback);
    }
}

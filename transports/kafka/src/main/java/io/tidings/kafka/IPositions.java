package io.tidings.kafka;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.OffsetCommitCallback;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Where a source's checkpoints are kept, and how its partitions are shared out. */
interface IPositions {
    /** Null if the source has no consumer group. */
    @Nullable
    String group();

    /** The topics that the source is read from. */
    List<String> topics();

    /** Asks for partitions, which the listener is told of. */
    void join(Consumer<?, ?> consumer, ConsumerRebalanceListener listener);

    /** The name under which a consumer owns partitions. */
    String memberId(Consumer<?, ?> consumer);

    /** The owners that are still alive. */
    Set<String> members();

    Map<TopicPartition, Checkpoint> read();

    /** Begins a commit. The callback runs on the consumer's thread. */
    void commit(Consumer<?, ?> consumer, Map<TopicPartition, Checkpoint> checkpoints, OffsetCommitCallback callback);
}

package io.tidings.kafka;

import java.util.Collection;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/**
 * Hears what the group decides. Nothing slow may happen inside a rebalance, so this only stops the fetching and has
 * the poll loop do the rest. Used on the loop's thread alone.
 */
final class Assignment implements ConsumerRebalanceListener {
    private final KafkaConsumer<?, ?> consumer;
    private Set<TopicPartition> partitions = Set.of();
    private boolean rebalancing = true;
    private boolean unseen;
    private boolean lost;

    Assignment(KafkaConsumer<?, ?> consumer) {
        this.consumer = consumer;
    }

    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> revoked) {
        rebalancing = true;
    }

    @Override
    public void onPartitionsLost(Collection<TopicPartition> gone) {
        rebalancing = true;
        lost = true;
        consumer.wakeup();
    }

    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> added) {
        partitions = consumer.assignment();
        consumer.pause(partitions);
        // Any position keeps the consumer from looking for one. The real one follows before the partition resumes.
        partitions.forEach(partition -> consumer.seek(partition, 0));
        rebalancing = false;
        unseen = true;
        consumer.wakeup();
    }

    Set<TopicPartition> partitions() {
        return partitions;
    }

    /** Whether the group has put this member out, so that others may be running its records already. */
    boolean isLost() {
        return lost;
    }

    /** Whether the assignment is in force and the loop has acted on it. */
    boolean isSteady() {
        return !rebalancing && !unseen;
    }

    /** Returns true once for each new assignment. */
    boolean takeNews() {
        boolean news = unseen && !rebalancing;
        unseen &= !news;
        return news;
    }
}

package io.tidings.kafka;

import io.tidings.TransportUnavailableException;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/** Reads a stretch of a partition outside any group. */
record LogReader(Clients clients, Cluster cluster, Duration patience) {
    private static final Duration POLL = Duration.ofMillis(200);

    /** Shows the visitor the records from an offset to the present end, for as long as it returns true and the topic exists. */
    void scan(TopicPartition partition, long from, Predicate<ConsumerRecord<byte[], byte[]>> visitor) {
        List<TopicPartition> only = List.of(partition);
        long end = cluster.ends(only).getOrDefault(partition, 0L);
        if (end <= from) {
            return;
        }
        long position = Math.max(from, cluster.starts(only).getOrDefault(partition, end));
        KafkaConsumer<byte[], byte[]> consumer = clients.consumer(null);
        try {
            consumer.assign(only);
            consumer.seek(partition, position);
            long lastProgress = System.nanoTime();
            while (position < end) {
                for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
                    if (!visitor.test(record)) {
                        return;
                    }
                }
                if (consumer.position(partition) > position) {
                    position = consumer.position(partition);
                    lastProgress = System.nanoTime();
                } else if (cluster.partitions(List.of(partition.topic())).isEmpty()) {
                    return;
                } else if (Duration.ofNanos(System.nanoTime() - lastProgress).compareTo(patience) > 0) {
                    throw new TransportUnavailableException(
                            "Kafka sent nothing of " + partition + " for " + patience + ".");
                }
            }
        } catch (KafkaException e) {
            throw Failures.of("read " + partition, e);
        } finally {
            // An orderly close would wait for the fetch that the consumer has sent ahead.
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
    }
}

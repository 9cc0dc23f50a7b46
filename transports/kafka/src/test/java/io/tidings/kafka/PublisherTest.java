package io.tidings.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tidings.Address;
import io.tidings.MessageHeaders;
import io.tidings.spi.Envelope;
import io.tidings.spi.OutgoingMessage;
import io.tidings.testing.services.Kafka;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.MockProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class PublisherTest {
    private static final Address QUEUE = new Address.Queue("publisher-test");

    private final CompletableFuture<RecordMetadata> leaderless = new CompletableFuture<>();

    /** One broker cannot lose a single partition, so a producer stands in that never confirms an empty body. */
    @Test
    void aPartitionWithoutALeaderHoldsUpNoOtherPartitionsSenders() throws Exception {
        Names names = new Names("");
        Admin admin = Admin.create(Map.of("bootstrap.servers", Kafka.shared().bootstrapServers()));
        admin.createTopics(List.of(new NewTopic(names.target(QUEUE), 1, (short) 1)))
                .all()
                .get();
        ExecutorService threads = Executors.newCachedThreadPool();
        try (Cluster cluster = new Cluster(admin);
                Publisher publisher = new Publisher(new HalfAnswering(), cluster, names)) {
            await().until(() -> !cluster.sizes(List.of(names.target(QUEUE))).isEmpty());
            publisher.send(QUEUE, message(1));
            List<Future<Integer>> sends = IntStream.range(0, 200)
                    .mapToObj(i -> threads.submit(() -> publisher.send(QUEUE, message(i % 2)), i))
                    .toList();

            for (int healthy = 1; healthy < sends.size(); healthy += 2) {
                assertThat(sends.get(healthy).get(30, TimeUnit.SECONDS)).isEqualTo(healthy);
                assertThat(sends.get(healthy - 1)).isNotDone();
            }
        } finally {
            leaderless.complete(confirmation());
            threads.shutdown();
        }
    }

    private static List<OutgoingMessage> message(int bytes) {
        return List.of(OutgoingMessage.of(new Envelope(Map.of(MessageHeaders.ID, "m"), new byte[bytes])));
    }

    private static RecordMetadata confirmation() {
        return new RecordMetadata(new TopicPartition("any", 0), 0, 0, 0, 0, 0);
    }

    private final class HalfAnswering extends MockProducer<byte[], byte[]> {
        @Override
        public synchronized Future<RecordMetadata> send(ProducerRecord<byte[], byte[]> record) {
            LockSupport.parkNanos(500_000); // so that senders form groups
            return record.value().length == 0 ? leaderless : CompletableFuture.completedFuture(confirmation());
        }
    }
}

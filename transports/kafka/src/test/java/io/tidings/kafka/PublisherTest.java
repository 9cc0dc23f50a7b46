package io.tidings.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import io.tidings.Address;
import io.tidings.MessageHeaders;
import io.tidings.spi.Envelope;
import io.tidings.spi.OutgoingMessage;
import io.tidings.testing.services.Kafka;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.MockProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** One broker cannot lose a single partition, so producers stand in that never confirm an empty body. */
class PublisherTest {
    private static final int BATCH = 50;

    private final Address queue = new Address.Queue("publisher-" + UUID.randomUUID());
    private final CompletableFuture<RecordMetadata> leaderless = new CompletableFuture<>();
    private final HalfAnswering prompt = new HalfAnswering();
    private final List<HalfAnswering> lingering = new CopyOnWriteArrayList<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private Cluster cluster;
    private Publisher publisher;

    @BeforeEach
    void open() throws Exception {
        Names names = new Names("");
        Admin admin = Admin.create(Map.of("bootstrap.servers", Kafka.shared().bootstrapServers()));
        admin.createTopics(List.of(new NewTopic(names.target(queue), 1, (short) 1)))
                .all()
                .get();
        cluster = new Cluster(admin);
        await().until(() -> !cluster.sizes(List.of(names.target(queue))).isEmpty());
        BulkProducer bulk = new BulkProducer(() -> {
            lingering.add(new HalfAnswering());
            return lingering.getLast();
        });
        publisher = new Publisher(prompt, bulk, cluster, names);
    }

    @AfterEach
    void close() {
        leaderless.complete(confirmation());
        threads.shutdown();
        publisher.close();
        cluster.close();
        assertThat(lingering).allMatch(MockProducer::closed);
    }

    @Test
    void aPartitionWithoutALeaderHoldsUpNoOtherPartitionsSenders() throws Exception {
        publisher.send(queue, message(1));
        List<Future<Integer>> sends = IntStream.range(0, 200)
                .mapToObj(i -> threads.submit(() -> publisher.send(queue, message(i % 2)), i))
                .toList();

        for (int healthy = 1; healthy < sends.size(); healthy += 2) {
            assertThat(sends.get(healthy).get(30, TimeUnit.SECONDS)).isEqualTo(healthy);
            assertThat(sends.get(healthy - 1)).isNotDone();
        }
    }

    @Test
    void aStuckBatchHoldsUpNoOtherBatchNotEvenAfterItsSenderGaveUp() throws Exception {
        CompletableFuture<Throwable> outcome = new CompletableFuture<>();
        Future<?> stuck = threads.submit(() -> outcome.complete(catchThrowable(() -> publisher.send(queue, batch(0)))));
        await().until(() -> !lingering.isEmpty() && lingering.getFirst().records.get() == BATCH);

        threads.submit(() -> publisher.send(queue, batch(1))).get(30, TimeUnit.SECONDS);
        stuck.cancel(true);
        assertThat(outcome.get(30, TimeUnit.SECONDS)).hasMessageContaining("may or may not be stored");
        threads.submit(() -> publisher.send(queue, batch(1))).get(30, TimeUnit.SECONDS);

        assertThat(prompt.records).hasValue(BATCH);
        assertThat(lingering).extracting(MockProducer::closed).containsExactly(true, false);
        assertThat(lingering.getLast().flushed).isEqualTo(BATCH);
    }

    @Test
    void aBatchWithOneKeyInItStaysOnTheProducerOfTheKeysOtherRecords() {
        List<OutgoingMessage> batch = new ArrayList<>(batch(1));
        batch.add(OutgoingMessage.of(batch.getFirst().envelope().with(MessageHeaders.PARTITION_KEY, "k")));

        publisher.send(queue, batch);

        assertThat(prompt.records).hasValue(batch.size());
        assertThat(lingering).isEmpty();
    }

    @Test
    void aBatchIsSentAlsoWhenTheTimeoutsLeaveNoRoomForALinger() throws Exception {
        try (Site site = new Site(Kafka.shared())) {
            Node node = site.nodeWithQueue(
                    "kafka.client.request.timeout.ms=30000", "kafka.client.delivery.timeout.ms=30000");

            node.enqueue(Node.numbered(BATCH));

            assertThat(Node.ids(Node.take(node.open(), BATCH))).hasSize(BATCH).doesNotHaveDuplicates();
        }
    }

    private static List<OutgoingMessage> batch(int bytes) {
        return Collections.nCopies(BATCH, message(bytes).getFirst());
    }

    private static List<OutgoingMessage> message(int bytes) {
        return List.of(OutgoingMessage.of(new Envelope(Map.of(MessageHeaders.ID, "m"), new byte[bytes])));
    }

    private static RecordMetadata confirmation() {
        return new RecordMetadata(new TopicPartition("any", 0), 0, 0, 0, 0, 0);
    }

    private final class HalfAnswering extends MockProducer<byte[], byte[]> {
        final AtomicInteger records = new AtomicInteger();
        volatile int flushed;
        private volatile boolean stuck;

        @Override
        public synchronized void flush() {
            flushed = records.get();
            if (stuck) {
                Failures.join(leaderless);
            }
        }

        @Override
        public synchronized Future<RecordMetadata> send(ProducerRecord<byte[], byte[]> record) {
            LockSupport.parkNanos(500_000); // so that senders form groups
            stuck = stuck || record.value().length == 0;
            records.incrementAndGet();
            return record.value().length == 0 ? leaderless : CompletableFuture.completedFuture(confirmation());
        }
    }
}

package io.tidings.kafka;

import static io.tidings.kafka.Node.ids;
import static io.tidings.kafka.Node.take;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidings.DestinationDeclaration;
import io.tidings.conformance.PlainContext;
import io.tidings.spi.Delivery;
import io.tidings.spi.Envelope;
import io.tidings.spi.IMessageReceiver;
import io.tidings.testing.services.ChildProcess;
import io.tidings.testing.services.Kafka;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Memory and threads. */
class ResourcesTest {
    private static final int LARGE_MESSAGES = 150;

    /** Dawdles after its first message, so that the poll loop is far ahead if nothing stops it. */
    static final class SlowReader {
        public static void main(String[] settings) throws InterruptedException {
            Node node = Node.connect(new PlainContext(PlainContext.parse(settings), Map.of()));
            IMessageReceiver receiver = node.open();
            node.complete(take(receiver, 1));
            Thread.sleep(2_000);
            for (int i = 1; i < LARGE_MESSAGES; i++) {
                node.complete(take(receiver, 1));
            }
            node.close();
        }
    }

    private final Site site = new Site(Kafka.shared());

    @AfterEach
    void close() throws Exception {
        site.close();
    }

    @Test
    void aBacklogOfManyWindowsArrivesOnceAndWhole() {
        int count = 150_000;
        Node node = site.nodeWithQueue();
        node.enqueue(Node.numbered(count));
        IMessageReceiver receiver = node.open();
        BitSet seen = new BitSet();

        for (int received = 0; received < count; ) {
            List<Delivery> batch = receiver.receive(2_000, Long.MAX_VALUE, Site.PATIENCE);
            assertThat(batch).isNotEmpty();
            ids(batch).forEach(id -> seen.set(Integer.parseInt(id)));
            node.complete(batch);
            received += batch.size();
        }

        assertThat(seen.cardinality()).isEqualTo(count);
        assertThat(Node.look(receiver)).isEmpty();
    }

    @Test
    void aBacklogOfLargeBodiesDrainsInAHeapSmallerThanIt() {
        byte[] body = new byte[1_000_000];
        site.nodeWithQueue()
                .enqueue(Node.numbered(LARGE_MESSAGES).stream()
                        .map(small -> new Envelope(small.headers(), body))
                        .toList());

        ChildProcess reader = site.fork(SlowReader.class);

        assertThat(reader.awaitExit(Site.PATIENCE)).as(reader::output).isZero();
    }

    @Test
    void closingEndsTheThreadsOfTheTransportAndOfKafkasClients() throws Exception {
        ThreadGroup group = new ThreadGroup("application");
        ExecutorService application = Executors.newSingleThreadExecutor(work -> new Thread(group, work));
        try {
            Node node = application
                    .submit(() -> {
                        Node working = site.nodeWithQueue();
                        working.enqueue(Node.numbered(1));
                        take(working.open(), 1);
                        return working;
                    })
                    .get();
            assertThat(group.activeCount()).isGreaterThan(4);

            node.close();
        } finally {
            application.shutdown();
        }

        Site.eventually().until(() -> group.activeCount() == 0);
    }

    @Test
    void aReceiverWhoseThreadTheContainerNeverRunsStillCloses() {
        ThreadFactory holdingBack = work -> new Thread(() -> {});
        try (Node node = Node.connect(new PlainContext(site.settings(), Map.of()) {
            @Override
            public ThreadFactory threads() {
                return holdingBack;
            }
        })) {
            node.transport().ensure(List.of(DestinationDeclaration.of(Site.QUEUE)));
            IMessageReceiver receiver = node.open();

            receiver.close();

            assertThatThrownBy(() -> Node.look(receiver)).hasMessageContaining("is closed");
        }
    }
}

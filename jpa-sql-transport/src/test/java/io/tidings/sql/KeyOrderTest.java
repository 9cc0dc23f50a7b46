package io.tidings.sql;

import static io.tidings.sql.Node.QUEUE;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.tidings.MessageHeaders;
import io.tidings.spi.Delivery;
import io.tidings.spi.Envelope;
import io.tidings.spi.IMessageReceiver;
import io.tidings.spi.OutgoingMessage;
import io.tidings.spi.Parking;
import io.tidings.spi.Redelivery;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

/** Seeded traffic from racing senders and consumers, who retry, abandon, park and crash at random. */
class KeyOrderTest extends OnPostgres {
    private static final int SENDERS = 4;
    private static final int KEYS_PER_SENDER = 3;
    private static final int MESSAGES_PER_SENDER = 300;

    private final Map<String, Integer> expected = new ConcurrentHashMap<>();
    private final Set<String> busy = ConcurrentHashMap.newKeySet();
    private final AtomicInteger left = new AtomicInteger(SENDERS * MESSAGES_PER_SENDER);

    @Test
    void nodesWithDifferentDialectsKeepEveryKeyInOrder() throws Exception {
        race(List.of(node(), node(), node("sql.dialect=portable")));
    }

    @Test
    void nodesOnH2KeepEveryKeyInOrder() throws Exception {
        HikariDataSource h2 = closing(new HikariDataSource(Pools.config(Pools.newH2Url())));

        race(List.of(closing(Node.on(h2, Node.QUICK_POLLING)), closing(Node.on(h2, Node.QUICK_POLLING))));
    }

    @Test
    void aCompletionDoesNotWaitForALockOnTheNextMessageWhichStillComesNext() throws Exception {
        Node node = node(Node.QUICK_POLLING);
        IMessageReceiver receiver = node.open(QUEUE);
        node.send(QUEUE, Node.keyed("1", "k"), Node.keyed("2", "k"), Node.keyed("3", "k"));
        List<Delivery> first = Node.take(receiver, 1);
        try (Connection other = database.connect();
                Statement statement = other.createStatement()) {
            other.setAutoCommit(false);
            statement.execute(
                    "select from tidings_message where waiting_key is not null order by id limit 1 for update");

            assertThat(node.transport.complete(first)).isEmpty();
            assertThat(Node.look(receiver)).isEmpty();
            other.rollback();
        }
        assertThat(node.drain(receiver, 2)).containsExactly("2", "3");
    }

    @Test
    void cancellingAWaitingMessageLeavesTheKeyWithItsHolder() {
        Node node = node(Node.QUICK_POLLING);
        IMessageReceiver receiver = node.open(QUEUE);
        node.send(QUEUE, Node.keyed("1", "k"), Node.keyed("2", "k"));
        String token = node.transport.schedule(
                QUEUE, Node.keyed("cancelled", "k"), Instant.now().plusSeconds(60));
        List<Delivery> first = Node.take(receiver, 1);

        assertThat(node.transport.cancel(token)).isTrue();

        assertThat(Node.look(receiver)).isEmpty();
        node.transport.complete(first);
        assertThat(node.drain(receiver, 1)).containsExactly("2");
    }

    private void race(List<Node> nodes) throws Exception {
        nodes.get(0).ensure(QUEUE);

        Node.atOnce(SENDERS + 2 * nodes.size(), i -> () -> {
            Node node = nodes.get(i % nodes.size());
            try {
                if (i < SENDERS) {
                    send(node, i, new Random(i));
                } else {
                    consume(node, new Random(i));
                }
                return true;
            } catch (RuntimeException | AssertionError e) {
                left.set(0); // so that the others stop
                throw e;
            }
        });

        assertThat(expected.values().stream().mapToInt(count -> count).sum()).isEqualTo(SENDERS * MESSAGES_PER_SENDER);
        assertThat(nodes.get(0).status(QUEUE).backlog()).isZero();
    }

    private static void send(Node node, int sender, Random random) {
        int[] sent = new int[KEYS_PER_SENDER];
        List<OutgoingMessage> batch = new ArrayList<>();
        for (int i = 1; i <= MESSAGES_PER_SENDER; i++) {
            int key = random.nextInt(KEYS_PER_SENDER);
            Envelope envelope = Node.keyed(Integer.toString(sent[key]++), sender + "-" + key)
                    .envelope();
            batch.add(OutgoingMessage.of(envelope.with(MessageHeaders.PRIORITY, Integer.toString(random.nextInt(10)))));
            if (i == MESSAGES_PER_SENDER || random.nextBoolean()) {
                node.transport.send(QUEUE, batch);
                batch = new ArrayList<>();
                // At about the consumers' pace, so that keys keep running empty.
                LockSupport.parkNanos(random.nextInt(15_000_000));
            }
        }
    }

    private void consume(Node node, Random random) {
        IMessageReceiver receiver = node.open(QUEUE);
        while (left.get() > 0) {
            int maxBytes = 1 + random.nextInt(10);
            List<Delivery> batch = receiver.receive(1 + random.nextInt(6), maxBytes, Duration.ofMillis(200));
            IntSummaryStatistics sizes = batch.stream()
                    .mapToInt(delivery -> delivery.envelope().body().length)
                    .summaryStatistics();
            assertThat(sizes.getSum() - Math.max(0, sizes.getMax()))
                    .as("bytes but for one message")
                    .isLessThan(maxBytes);
            for (Delivery delivery : batch) {
                String key = delivery.envelope().partitionKey();
                assertThat(busy.add(key))
                        .as("key %s is handed out once at a time", key)
                        .isTrue();
                assertThat(delivery.envelope().id())
                        .as("next of key %s", key)
                        .isEqualTo("" + expected.getOrDefault(key, 0));
            }
            if (random.nextInt(40) == 0) {
                batch.forEach(delivery -> busy.remove(delivery.envelope().partitionKey()));
                receiver.close();
                receiver = node.open(QUEUE);
            } else {
                batch.forEach(delivery ->
                        assertThat(settle(node.transport, delivery, random)).isEmpty());
            }
        }
    }

    private List<Delivery> settle(SqlTransport transport, Delivery delivery, Random random) {
        int outcome = random.nextInt(20);
        if (outcome >= 2) {
            expected.merge(delivery.envelope().partitionKey(), 1, Integer::sum);
            left.decrementAndGet();
        }
        busy.remove(delivery.envelope().partitionKey());
        return switch (outcome) {
            case 0 -> transport.abandon(List.of(delivery));
            case 1 ->
                transport.redeliver(
                        List.of(new Redelivery(delivery, delivery.envelope(), Duration.ofMillis(random.nextInt(20)))));
            case 2 -> transport.deadLetter(List.of(new Parking(delivery, delivery.envelope())));
            default -> transport.complete(List.of(delivery));
        };
    }
}

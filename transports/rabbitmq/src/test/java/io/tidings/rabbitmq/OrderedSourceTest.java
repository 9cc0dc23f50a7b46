package io.tidings.rabbitmq;

import static io.tidings.rabbitmq.Clients.await;
import static io.tidings.rabbitmq.Clients.keyed;
import static io.tidings.rabbitmq.Clients.newQueue;
import static io.tidings.rabbitmq.Clients.next;
import static io.tidings.rabbitmq.Clients.take;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidings.Address;
import io.tidings.DestinationDeclaration;
import io.tidings.IMessageHandler;
import io.tidings.IReceivedMessage;
import io.tidings.core.Messaging;
import io.tidings.rabbitmq.Clients.Order;
import io.tidings.spi.Delivery;
import io.tidings.spi.Envelope;
import io.tidings.spi.IMessageReceiver;
import io.tidings.spi.OutgoingMessage;
import io.tidings.spi.Redelivery;
import io.tidings.testing.services.RabbitMq;
import io.tidings.testing.services.TcpProxy;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

@Timeout(300)
class OrderedSourceTest {
    @RegisterExtension
    final Clients clients = new Clients();

    private final RabbitMq broker = RabbitMq.shared();
    private final Address.Queue queue = newQueue();
    private final DestinationDeclaration ordered =
            DestinationDeclaration.of(queue).withOrdered(true);
    private RabbitMqTransport transport;

    @BeforeEach
    void declare() {
        transport = clients.transport(broker.uri());
        transport.ensure(List.of(ordered));
    }

    @Test
    void otherKeysPassFarMoreThanAPrefetchOfBlockedMessagesWhichKeepTheirOrderOverATakeover() {
        List<String> blocked = IntStream.range(0, 600).mapToObj(n -> "a" + n).toList();
        transport.send(queue, blocked.stream().map(id -> keyed("a", id)).toList());
        transport.send(queue, List.of(keyed("b", "passes")));
        TcpProxy proxy = clients.keep(TcpProxy.to(broker.port()));
        IMessageReceiver doomed = clients.transport(broker.uri(proxy.port())).openReceiver(ordered);
        next(doomed, "a0");
        next(doomed, "passes");
        IMessageReceiver standby = transport.openReceiver(ordered);

        proxy.refuse();

        List<String> seen = new ArrayList<>();
        while (seen.size() <= blocked.size()) {
            List<Delivery> one = take(standby, 1);
            seen.add(one.get(0).envelope().id());
            transport.complete(one);
        }
        assertThat(seen.stream().filter(id -> !id.equals("passes"))).containsExactlyElementsOf(blocked);
    }

    @Test
    void aRetryFallsDueWhileNobodyConsumesAndDoesNotWaitAgain() throws Exception {
        Duration delay = Duration.ofSeconds(3);
        transport.send(queue, List.of(keyed("a", "first"), keyed("a", "second")));
        try (IMessageReceiver before = transport.openReceiver(ordered)) {
            Delivery first = next(before, "first");
            transport.redeliver(List.of(new Redelivery(first, first.envelope(), delay)));
        }
        var channel = clients.nativeChannel(broker.uri());
        int batonRetryAndReminder = 3;
        await().until(() -> channel.messageCount(Names.shelf(queue)) == batonRetryAndReminder);

        List<Delivery> due = transport.openReceiver(ordered).receive(10, Long.MAX_VALUE, delay.minusMillis(500));

        assertThat(due).singleElement().satisfies(delivery -> {
            assertThat(delivery.envelope().id()).isEqualTo("first");
            assertThat(delivery.count()).isEqualTo(1);
        });
    }

    @Test
    void copiesThatDifferentConsumersLeftAreMergedOnlyIfTheyAreOfOneMessage() throws Exception {
        var channel = clients.nativeChannel(broker.uri());
        for (String id : List.of("one", "other", "one")) {
            Parcel copy = Parcel.noted(keyed(id, id).envelope(), Map.of("sequence", "0"));
            WireFormat.Message message = WireFormat.encode(copy, false, Integer.MAX_VALUE);
            channel.basicPublish("", Names.shelf(queue), message.properties(), message.body());
        }
        channel.waitForConfirmsOrDie();
        transport.send(queue, List.of(keyed("one", "marker")));
        IMessageReceiver receiver = transport.openReceiver(ordered);

        List<Delivery> restored = take(receiver, 2);
        transport.complete(restored);

        assertThat(restored).extracting(delivery -> delivery.envelope().id()).containsExactlyInAnyOrder("one", "other");
        next(receiver, "marker");
    }

    @Test
    void closingEndsEveryThread() {

        transport.send(queue, List.of(keyed("a", "held")));
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        RabbitMqTransport closing = clients.transport(broker.uri());

        next(closing.openReceiver(ordered), "held");
        Set<Thread> started = new HashSet<>(Thread.getAllStackTraces().keySet());
        started.removeAll(before);

        closing.close();

        assertThat(started).isNotEmpty();
        await().until(() -> started.stream().noneMatch(Thread::isAlive));
    }

    @Test
    void cleanRestartsNeverMakeAWaitingMessageASuspect() {
        transport.send(queue, List.of(keyed("b", "waits")));
        for (int restart = 0; restart < 5; restart++) {
            try (IMessageReceiver receiver = transport.openReceiver(ordered)) {
                Delivery delivery = next(receiver, "waits");
                assertThat(delivery.count()).isLessThanOrEqualTo(2);
                transport.abandon(List.of(delivery));
            }
        }
    }

    @Test
    void keysStayInOrderThroughRetriesAndRollingRestarts() {
        Ledger ledger = new Ledger();
        Deque<Messaging> nodes = new ArrayDeque<>();

        ledger.disturb(200, () -> {
            nodes.add(clients.node(broker.uri(), queue));
            nodes.getLast().queue().startConsumer(Order.class, ledger);
            if (nodes.size() > 2) {
                nodes.remove().close();
            }
        });

        assertThat(ledger.byKey.values())
                .allSatisfy(numbers -> assertThat(numbers).isSorted().doesNotHaveDuplicates());
    }

    @Test
    void cutConnectionsRepeatMessagesButLetNoneOvertakeAnother() {
        Ledger ledger = new Ledger();
        TcpProxy proxy = clients.keep(TcpProxy.to(broker.port()));
        for (int node = 0; node < 2; node++) {
            clients.node(broker.uri(proxy.port()), queue, "retry.max-attempts=50")
                    .queue()
                    .startConsumer(Order.class, ledger);
        }

        ledger.disturb(200, proxy::cut);

        assertThat(ledger.byKey.values())
                .allSatisfy(numbers ->
                        assertThat(numbers.stream().distinct().toList()).isSorted());
    }

    /** Handles numbered messages of several keys, a few of which fail once. */
    private final class Ledger implements IMessageHandler<Order> {
        private static final int KEYS = 20;
        private static final int MESSAGES = 1_000;

        final Map<Integer, List<Integer>> byKey = new ConcurrentHashMap<>();
        private final Set<Integer> handled = ConcurrentHashMap.newKeySet();

        @Override
        public void handle(IReceivedMessage<Order> message) {
            int number = Integer.parseInt(message.body().id());
            if (message.attempt() == 1 && new Random(number * 7919L).nextInt(20) == 0) {
                throw new IllegalStateException("Fails once.");
            }
            byKey.computeIfAbsent(number % KEYS, key -> new CopyOnWriteArrayList<>())
                    .add(number);
            handled.add(number);
        }

        /** Sends all, and causes the disturbance at the start and after every so many, until all are handled. */
        void disturb(int every, Runnable disturbance) {
            transport.send(
                    queue,
                    IntStream.range(0, MESSAGES)
                            .mapToObj(n -> OutgoingMessage.of(new Envelope(
                                    keyed("key" + n % KEYS, "m" + n).envelope().headers(),
                                    ("{\"id\":\"" + n + "\"}").getBytes(UTF_8))))
                            .toList());
            for (int goal = every; goal <= MESSAGES; goal += every) {
                disturbance.run();
                int reached = goal;
                await().until(() -> handled.size() >= reached);
            }
        }
    }
}

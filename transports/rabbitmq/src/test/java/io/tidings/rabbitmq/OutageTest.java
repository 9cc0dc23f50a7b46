package io.tidings.rabbitmq;

import static io.tidings.rabbitmq.Clients.await;
import static io.tidings.rabbitmq.Clients.message;
import static io.tidings.rabbitmq.Clients.newQueue;
import static io.tidings.rabbitmq.Clients.next;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidings.Address;
import io.tidings.ConsumerStatus;
import io.tidings.DestinationDeclaration;
import io.tidings.MessageHeaders;
import io.tidings.MessagingException;
import io.tidings.SendOptions;
import io.tidings.TransportUnavailableException;
import io.tidings.conformance.Recording;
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
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

@Timeout(300)
class OutageTest {
    private static RabbitMq broker;

    @RegisterExtension
    final Clients clients = new Clients();

    private final Address.Queue queue = newQueue();

    @BeforeAll
    static void start() {
        broker = RabbitMq.start();
    }

    @AfterAll
    static void stop() {
        broker.close();
    }

    @Test
    void applicationsOutlastABrokerThatIsDownAndComesBackEmpty() {
        Messaging running = clients.node(broker.uri(), queue);
        Recording<Order> handler = new Recording<>(message -> {
            if (message.attempt() == 1) {
                throw new IllegalStateException("A retry needs the delay queues back too.");
            }
        });
        running.queue().startConsumer(Order.class, handler);
        running.queue().enqueue(new Order("before"));
        await().until(() -> handler.attempts().contains(2));

        broker.wipe();
        await().until(() -> state(running) == ConsumerStatus.State.FAILING);
        Messaging late = clients.node(broker.uri(), queue, "connect-wait-timeout=2s");
        assertThatThrownBy(() -> late.queue().enqueue(new Order("refused")))
                .isInstanceOf(TransportUnavailableException.class)
                .hasMessageContaining("127.0.0.1:" + broker.port());

        broker.restart();
        await().until(() -> state(running) == ConsumerStatus.State.RUNNING);
        await().until(() -> late.connections().get(0).connector().isConnected());
        late.queue().enqueue(new Order("after"));

        await().untilAsserted(() -> assertThat(handler.bodies())
                .extracting(Order::id)
                .containsExactly("before", "before", "after", "after"));
    }

    @Test
    void killingTheBrokerUnderLoadLosesNoConfirmedMessage() throws InterruptedException {
        Set<String> confirmed = ConcurrentHashMap.newKeySet();
        Set<String> handled = ConcurrentHashMap.newKeySet();
        Messaging node = clients.node(broker.uri(), queue);
        node.queue().startConsumer(Order.class, message -> {
            if (message.attempt() == 1 && message.id().hashCode() % 5 == 0) {
                throw new IllegalStateException("Some are in the delay queues when the broker dies.");
            }
            handled.add(message.id());
        });
        AtomicBoolean sending = new AtomicBoolean(true);
        ExecutorService senders = Executors.newCachedThreadPool();
        for (int delay : List.of(0, 0, 0, 350)) {
            SendOptions options = SendOptions.defaults().withDelay(Duration.ofMillis(delay));
            senders.execute(() -> {
                while (sending.get()) {
                    try {
                        confirmed.addAll(node.queue().enqueueBatch(Collections.nCopies(5, new Order("1")), options));
                    } catch (MessagingException unconfirmed) {
                        // It may or may not be stored, so nothing is expected of it.
                    }
                }
            });
        }
        try {
            await().until(() -> confirmed.size() > 2_000);
            broker.kill();
            assertThat(handled).as("handled when the broker died").hasSizeLessThan(confirmed.size());
            broker.restart();
            int before = confirmed.size();
            await().until(() -> confirmed.size() > before + 100);
        } finally {
            sending.set(false);
            senders.shutdown();
        }
        assertThat(senders.awaitTermination(2, TimeUnit.MINUTES)).isTrue();

        await().pollInterval(Duration.ofMillis(200))
                .untilAsserted(() -> assertThat(confirmed.stream()
                                .filter(id -> !handled.contains(id))
                                .count())
                        .as("confirmed and not handled")
                        .isZero());
    }

    @Test
    void aBlockedBrokerFailsSendsAtTheDeadlineWhileConsumingGoesOn() {
        RabbitMqTransport patient = clients.transport(broker.uri());
        patient.ensure(List.of(DestinationDeclaration.of(queue)));
        patient.send(queue, List.of(message("waiting")));
        RabbitMqTransport small = clients.transport(broker.uri(), "connect-wait-timeout=2s");
        RabbitMqTransport large = clients.transport(broker.uri(), "connect-wait-timeout=2s");
        List<OutgoingMessage> moreThanASocketHolds = Collections.nCopies(
                40, OutgoingMessage.of(new Envelope(Map.of(MessageHeaders.ID, "large"), new byte[1 << 20])));

        broker.control("set_vm_memory_high_watermark", "absolute", "1000");
        try {
            await().until(() -> broker.log().contains("memory resource limit alarm set"));
            assertThatThrownBy(() -> small.send(queue, List.of(message("unconfirmed"))))
                    .isExactlyInstanceOf(MessagingException.class)
                    .hasMessageContainingAll(queue.name(), "Some may be stored", "low on memory");
            assertThatThrownBy(() -> small.send(queue, List.of(message("unsent"))))
                    .isInstanceOf(TransportUnavailableException.class)
                    .hasMessageContaining("low on memory");
            assertThatThrownBy(() -> large.send(queue, moreThanASocketHolds))
                    .isExactlyInstanceOf(MessagingException.class)
                    .hasMessageContaining("read nothing");

            Delivery waiting = next(small.openReceiver(DestinationDeclaration.of(queue)), "waiting");
            assertThat(small.complete(List.of(waiting))).isEmpty();
        } finally {
            broker.control("set_vm_memory_high_watermark", "0.6");
        }

        large.connect();
        await().ignoreException(MessagingException.class)
                .untilAsserted(() -> large.send(queue, List.of(message("afterwards"))));
    }

    @Test
    void aConnectionThatFallsSilentIsNoticedAndReplaced() {
        TcpProxy proxy = clients.keep(TcpProxy.to(broker.port()));
        Messaging node =
                clients.node(broker.uri(proxy.port()), queue, "rabbitmq.heartbeat=1s", "connect-wait-timeout=5s");
        Recording<Order> handler = new Recording<>();
        await().ignoreException(MessagingException.class)
                .untilAsserted(() -> node.queue().startConsumer(Order.class, handler));
        await().until(() -> state(node) == ConsumerStatus.State.RUNNING);

        proxy.blackHole();
        await().until(() -> state(node) == ConsumerStatus.State.FAILING);
        proxy.restore();
        String id = clients.node(broker.uri(), queue).queue().enqueue(new Order("1"));

        await().until(() -> handler.ids().contains(id));
    }

    @Test
    void aRetryThatOutlastsTheConsumerTimeoutKeepsItsKeyAndItsChannel() {
        broker.control(
                "eval", "application:set_env([{rabbit, [{consumer_timeout, 3000}, {channel_tick_interval, 200}]}]).");
        try {
            DestinationDeclaration ordered = DestinationDeclaration.of(queue).withOrdered(true);
            RabbitMqTransport transport = clients.transport(broker.uri(), "rabbitmq.ordered.renew-interval=500ms");
            transport.ensure(List.of(ordered));
            transport.send(queue, List.of(Clients.keyed("a", "first"), Clients.keyed("a", "second")));
            IMessageReceiver receiver = transport.openReceiver(ordered);
            Delivery first = next(receiver, "first");

            transport.redeliver(List.of(new Redelivery(first, first.envelope(), Duration.ofSeconds(5))));

            Delivery again = next(receiver, "first");
            assertThat(again.count()).isEqualTo(1);
            assertThat(transport.complete(List.of(again))).isEmpty();
            assertThat(next(receiver, "second").count()).isEqualTo(1);
        } finally {
            broker.control("eval", "application:set_env(rabbit, consumer_timeout, 1800000).");
        }
    }

    private static ConsumerStatus.State state(Messaging node) {
        return node.admin().consumers().get(0).state();
    }
}

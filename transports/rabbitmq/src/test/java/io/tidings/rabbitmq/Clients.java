package io.tidings.rabbitmq;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import io.tidings.Address;
import io.tidings.MessageHeaders;
import io.tidings.MessagingSetup;
import io.tidings.conformance.PlainContext;
import io.tidings.conformance.PlainHost;
import io.tidings.core.Messaging;
import io.tidings.spi.Delivery;
import io.tidings.spi.Envelope;
import io.tidings.spi.IDeliverySink;
import io.tidings.spi.IMessageReceiver;
import io.tidings.spi.OutgoingMessage;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Opens applications, transports and native channels, and closes them after each test. */
final class Clients implements AfterEachCallback {
    static final Duration PATIENCE = Duration.ofSeconds(90);

    private final Deque<AutoCloseable> opened = new ArrayDeque<>();

    record Order(String id) {}

    /** Settings are written as {@code retry.max-attempts=3}. Every type is routed to the given queue. */
    Messaging node(String uri, Address.Queue queue, String... settings) {
        Messaging node = keep(new Messaging(
                new PlainHost(context(uri, settings)),
                new MessagingSetup().convention(type -> queue.name()),
                List.of()));
        node.start();
        return node;
    }

    RabbitMqTransport transport(String uri, String... settings) {
        RabbitMqTransport transport = keep((RabbitMqTransport) new RabbitMqProvider().create(context(uri, settings)));
        transport.connect();
        return transport;
    }

    Channel nativeChannel(String uri) throws Exception {
        ConnectionFactory factory = new ConnectionFactory();
        factory.setUri(uri);
        factory.setAutomaticRecoveryEnabled(false);
        Connection connection = factory.newConnection();
        opened.push(connection::abort);
        Channel channel = connection.createChannel();
        channel.confirmSelect();
        return channel;
    }

    <T extends AutoCloseable> T keep(T resource) {
        opened.push(resource);
        return resource;
    }

    @Override
    public void afterEach(ExtensionContext context) throws Exception {
        while (!opened.isEmpty()) {
            opened.pop().close();
        }
    }

    static Address.Queue newQueue() {
        return new Address.Queue("q" + UUID.randomUUID().toString().substring(0, 8));
    }

    static OutgoingMessage message(String id) {
        return OutgoingMessage.of(new Envelope(Map.of(MessageHeaders.ID, id), id.getBytes(UTF_8)));
    }

    static OutgoingMessage keyed(String key, String id) {
        return OutgoingMessage.of(message(id).envelope().with(MessageHeaders.PARTITION_KEY, key));
    }

    static IDeliverySink into(Queue<Delivery> arrived) {
        return new IDeliverySink() {
            @Override
            public void accept(Delivery delivery) {
                arrived.add(delivery);
            }

            @Override
            public void fail(RuntimeException cause) {
                throw new AssertionError(cause);
            }
        };
    }

    static List<Delivery> take(IMessageReceiver receiver, int count) {
        List<Delivery> taken = new ArrayList<>();
        await().pollInSameThread().until(() -> {
            taken.addAll(receiver.receive(count - taken.size(), Long.MAX_VALUE, Duration.ofSeconds(1)));
            return taken.size() == count;
        });
        return taken;
    }

    static Delivery next(IMessageReceiver receiver, String id) {
        Delivery delivery = take(receiver, 1).get(0);
        assertThat(delivery.envelope().id()).isEqualTo(id);
        return delivery;
    }

    static ConditionFactory await() {
        return Awaitility.await().atMost(PATIENCE).pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(5));
    }

    private static PlainContext context(String uri, String... settings) {
        Map<String, String> all = new HashMap<>(Map.of(
                "tidings.transport", "rabbitmq",
                "tidings.rabbitmq.uri", uri,
                "tidings.service", "test",
                "tidings.retry.initial-delay", "50ms",
                "tidings.retry.max-delay", "50ms",
                "tidings.reconnect.initial-delay", "100ms"));
        all.putAll(PlainContext.parse(settings));
        return new PlainContext(all, Map.of());
    }
}

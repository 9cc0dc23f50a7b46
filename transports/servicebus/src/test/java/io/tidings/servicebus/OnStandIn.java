package io.tidings.servicebus;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.azure.messaging.servicebus.ServiceBusClientBuilder;
import com.azure.messaging.servicebus.ServiceBusSenderClient;
import com.azure.messaging.servicebus.administration.ServiceBusAdministrationClient;
import com.azure.messaging.servicebus.administration.ServiceBusAdministrationClientBuilder;
import io.tidings.Address;
import io.tidings.DeadLetter;
import io.tidings.DeadLetterQuery;
import io.tidings.DestinationDeclaration;
import io.tidings.MessageHeaders;
import io.tidings.MessagingSetup;
import io.tidings.conformance.PlainContext;
import io.tidings.conformance.PlainHost;
import io.tidings.core.Messaging;
import io.tidings.servicebus.standin.ServiceBusStandIn;
import io.tidings.spi.Delivery;
import io.tidings.spi.Envelope;
import io.tidings.spi.IMessageReceiver;
import io.tidings.spi.IMessageTransport;
import io.tidings.spi.OutgoingMessage;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;

/** Gives each test an empty namespace, and closes what the test opens on it. */
@Timeout(120)
abstract class OnStandIn {
    static final Duration PATIENCE = Duration.ofSeconds(45);
    static final Address.Queue ORDERS = new Address.Queue("orders");
    static final DestinationDeclaration QUEUE =
            DestinationDeclaration.of(ORDERS).withMaxDeliveries(11);
    static final Address.Topic EVENTS = new Address.Topic("events");
    static final DestinationDeclaration BILLING =
            DestinationDeclaration.of(EVENTS.subscription("billing")).withMaxDeliveries(11);

    record Order(String id) {}

    final ServiceBusStandIn namespace = ServiceBusStandIn.start();

    private final Deque<AutoCloseable> opened = new ArrayDeque<>();

    @AfterEach
    void closeAll() throws Exception {
        for (AutoCloseable each : opened) {
            each.close();
        }
        namespace.close();
    }

    <T extends AutoCloseable> T closing(T resource) {
        opened.push(resource);
        return resource;
    }

    /** Settings are written as {@code servicebus.lock-duration=2s}. */
    PlainContext context(Map<String, Object> beans, String... settings) {
        Map<String, String> all = new HashMap<>(namespace.settings());
        all.putAll(PlainContext.parse(settings));
        return new PlainContext(all, beans);
    }

    ServiceBusTransport transport(String... settings) {
        return transport(context(Map.of(), settings));
    }

    ServiceBusTransport transport(PlainContext context) {
        return closing((ServiceBusTransport) new ServiceBusProvider().create(context));
    }

    /** An application that routes everything to {@link #ORDERS}. It is not started yet. */
    Messaging application(String... settings) {
        return closing(new Messaging(
                new PlainHost(context(Map.of(), settings)),
                new MessagingSetup().convention(type -> ORDERS.name()),
                List.of()));
    }

    /** The SDK by itself, as an operator or another program would use it. */
    ServiceBusAdministrationClient operator() {
        return new ServiceBusAdministrationClientBuilder()
                .connectionString(namespace.connectionString())
                .httpClient(new ManagementHttpClient(ServiceBusSettings.read(context(Map.of())), new BrokerClock()))
                .buildClient();
    }

    ServiceBusSenderClient foreignSender(String entity) {
        return closing(new ServiceBusClientBuilder()
                .connectionString(namespace.connectionString())
                .sender()
                .queueName(entity)
                .buildClient());
    }

    static Envelope message(String id) {
        return new Envelope(Map.of(MessageHeaders.ID, id), id.getBytes(UTF_8));
    }

    static Envelope keyed(String key, String id) {
        return message(id).with(MessageHeaders.PARTITION_KEY, key);
    }

    static void send(IMessageTransport transport, Address destination, Envelope... envelopes) {
        transport.send(
                destination, Stream.of(envelopes).map(OutgoingMessage::of).toList());
    }

    static Delivery next(IMessageReceiver receiver) {
        List<Delivery> deliveries = receiver.receive(1, Long.MAX_VALUE, PATIENCE);
        assertThat(deliveries).hasSize(1);
        return deliveries.get(0);
    }

    static List<DeadLetter> deadLetters(ServiceBusTransport transport, Address.Source source) {
        return transport.listDeadLetters(DeadLetterQuery.all(), Set.of(source));
    }

    static long backlog(ServiceBusTransport transport, Address.Source source) {
        return transport.inspect(Set.of(source)).stream()
                .filter(status -> status.source().equals(source))
                .findAny()
                .orElseThrow()
                .backlog();
    }
}

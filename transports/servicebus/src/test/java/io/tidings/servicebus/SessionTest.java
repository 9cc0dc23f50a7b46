package io.tidings.servicebus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.azure.messaging.servicebus.ServiceBusClientBuilder;
import io.tidings.DestinationDeclaration;
import io.tidings.spi.Delivery;
import io.tidings.spi.Envelope;
import io.tidings.spi.IMessageReceiver;
import io.tidings.spi.OutgoingMessage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SessionTest extends OnStandIn {
    private static final DestinationDeclaration ORDERED = QUEUE.withOrdered(true);

    @Test
    void aRunOfQuickMessagesOutlastsTheSessionsLockWithoutTheCoreRenewing() {
        ServiceBusTransport transport = transport("servicebus.lock-duration=3s");
        transport.ensure(List.of(ORDERED));
        send(
                transport,
                ORDERS,
                IntStream.range(0, 8).mapToObj(i -> keyed("k", "m" + i)).toArray(Envelope[]::new));
        IMessageReceiver receiver = transport.openReceiver(ORDERED);

        for (int i = 0; i < 8; i++) {
            Delivery delivery = next(receiver);
            assertThat(receiver.receive(1, Long.MAX_VALUE, Duration.ofMillis(500)))
                    .isEmpty();
            assertThat(transport.complete(List.of(delivery))).isEmpty();
        }
    }

    @Test
    void aReceiverGoesOnWaitingAfterTheBrokerGaveUpOnFindingASession() {
        ServiceBusTransport transport = transport("connect-wait-timeout=5s");
        transport.ensure(List.of(ORDERED));
        IMessageReceiver receiver = transport.openReceiver(ORDERED);

        transport.send(ORDERS, List.of(new OutgoingMessage(keyed("k", "late"), Duration.ofMillis(4_500), null)));

        assertThat(next(receiver).envelope().id()).isEqualTo("late");
    }

    @Test
    void aBusyKeyLetsAnotherHaveItsTurn() {
        ServiceBusTransport transport = transport();
        transport.ensure(List.of(ORDERED));
        send(
                transport,
                ORDERS,
                IntStream.range(0, 100).mapToObj(i -> keyed("busy", "m" + i)).toArray(Envelope[]::new));
        send(transport, ORDERS, keyed("quiet", "late"));
        IMessageReceiver receiver = transport.openReceiver(ORDERED);

        List<String> handled = new ArrayList<>();
        while (!handled.contains("late")) {
            Delivery delivery = next(receiver);
            handled.add(delivery.envelope().id());
            transport.complete(List.of(delivery));
        }

        assertThat(handled).hasSizeLessThan(100);
    }

    @Test
    void keysTooLongForASessionIdStayApartAndComeBackWhole() {
        ServiceBusTransport transport = transport();
        transport.ensure(List.of(ORDERED));
        String stem = "ü".repeat(199);
        send(transport, ORDERS, keyed(stem + "a", "1"), keyed(stem + "b", "2"));
        IMessageReceiver receiver = transport.openReceiver(ORDERED);

        assertThat(List.of(next(receiver), next(receiver)))
                .extracting(delivery -> delivery.envelope().partitionKey())
                .containsExactlyInAnyOrder(stem + "a", stem + "b");
    }

    @Test
    void aKeyThatIsDoneLeavesNoStateBehind() {
        ServiceBusTransport transport = transport();
        transport.ensure(List.of(ORDERED));
        send(transport, ORDERS, keyed("k", "m"));

        transport.complete(List.of(next(transport.openReceiver(ORDERED))));

        var sessions = closing(new ServiceBusClientBuilder()
                .connectionString(namespace.connectionString())
                .sessionReceiver()
                .queueName("orders")
                .buildClient());
        var session = closing(
                await().atMost(PATIENCE).ignoreExceptions().until(() -> sessions.acceptSession("k"), Objects::nonNull));
        assertThat(session.getSessionState()).isNull();
    }
}

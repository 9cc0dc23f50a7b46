package io.tidings.servicebus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.tidings.MessagingException;
import io.tidings.SendOptions;
import io.tidings.TransportUnavailableException;
import io.tidings.conformance.Recording;
import io.tidings.core.Messaging;
import io.tidings.spi.Delivery;
import io.tidings.spi.Envelope;
import io.tidings.spi.IMessageReceiver;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OutageTest extends OnStandIn {
    @Test
    void anApplicationStartsWhileTheNamespaceIsDownAndRecoversWhenItReturns() {
        namespace.stop();
        Messaging application = application("connect-wait-timeout=1s", "reconnect.initial-delay=100ms");
        application.start();
        assertThatThrownBy(() -> application.queue().enqueue(new Order("refused")))
                .isInstanceOf(TransportUnavailableException.class);

        namespace.restart();

        await().atMost(PATIENCE)
                .ignoreException(TransportUnavailableException.class)
                .until(() -> application.queue().enqueue(new Order("1")) != null);
        Recording<Order> handler = new Recording<>();
        application.queue().startConsumer(Order.class, handler);
        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(handler.bodies()).containsExactly(new Order("1")));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void connectionsThatDropUnderLoadLoseNoConfirmedMessage(boolean ordered) {
        Messaging application = application("reconnect.initial-delay=100ms", "destination.orders.ordered=" + ordered);
        application.start();
        Recording<Order> handler = new Recording<>();
        application.queue().startConsumer(Order.class, handler);
        List<Order> confirmed = new CopyOnWriteArrayList<>();
        CompletableFuture<Void> sending = CompletableFuture.runAsync(() -> {
            for (int i = 0; i < 300; i++) {
                Order order = new Order("" + i);
                try {
                    application
                            .queue()
                            .enqueue(
                                    order,
                                    ordered
                                            ? SendOptions.defaults().withPartitionKey("k" + i % 5)
                                            : SendOptions.defaults());
                    confirmed.add(order);
                } catch (MessagingException unconfirmed) {
                    assertThat(unconfirmed).hasMessageContaining("may be stored");
                }
            }
        });

        for (int handled : new int[] {30, 130}) {
            await().atMost(PATIENCE)
                    .pollInterval(Duration.ofMillis(5))
                    .until(() -> handler.ids().size() >= handled);
            namespace.restart();
        }

        sending.join();
        assertThat(confirmed).hasSizeGreaterThan(290);
        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(handler.bodies()).containsAll(confirmed));
        if (ordered) {
            Map<Integer, List<Integer>> byKey = handler.bodies().stream()
                    .map(order -> Integer.valueOf(order.id()))
                    .collect(Collectors.groupingBy(number -> number % 5));
            assertThat(byKey.values()).allSatisfy(numbers -> assertThat(numbers).isSorted());
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLostConnectionCountsAsADeliveryAndMakesItsReceiptStale(boolean ordered) {
        ServiceBusTransport transport = transport();
        transport.ensure(List.of(QUEUE.withOrdered(ordered)));
        send(transport, ORDERS, keyed("k", "m"));
        IMessageReceiver receiver = transport.openReceiver(QUEUE);
        Delivery first = next(receiver);

        namespace.restart();

        assertThat(next(transport().openReceiver(QUEUE)).count()).isEqualTo(2);
        await().atMost(PATIENCE)
                .ignoreException(TransportUnavailableException.class)
                .untilAsserted(
                        () -> assertThat(transport.complete(List.of(first))).containsExactly(first));
    }

    @Test
    void throttlingInTheMiddleOfALargeBatchIsWaitedOutAndStoresNothingTwice() {
        ServiceBusTransport transport = transport();
        transport.ensure(List.of(QUEUE));
        namespace.throttle(1, 1);

        send(
                transport,
                ORDERS,
                IntStream.range(0, 10)
                        .mapToObj(i -> new Envelope(message("m" + i).headers(), new byte[100_000]))
                        .toArray(Envelope[]::new));

        assertThat(backlog(transport, ORDERS)).isEqualTo(10);
    }
}

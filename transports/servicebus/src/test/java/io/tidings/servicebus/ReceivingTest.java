package io.tidings.servicebus;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidings.DeadLetter;
import io.tidings.DeadLetterQuery;
import io.tidings.DestinationDeclaration;
import io.tidings.MessageHeaders;
import io.tidings.spi.Delivery;
import io.tidings.spi.Envelope;
import io.tidings.spi.IMessageReceiver;
import io.tidings.spi.Parking;
import io.tidings.spi.Redelivery;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReceivingTest extends OnStandIn {
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aReceiverThatNobodyCallsKeepsNothingFromOthers(boolean ordered) {
        ServiceBusTransport transport = transport("servicebus.lock-duration=5m");
        transport.ensure(List.of(QUEUE.withOrdered(ordered)));
        assertThat(transport.openReceiver(QUEUE).receive(1_000, Long.MAX_VALUE, Duration.ofSeconds(1)))
                .isEmpty();

        send(transport, ORDERS, keyed("k", "m"));

        assertThat(next(transport().openReceiver(QUEUE)).count()).isEqualTo(1);
    }

    @Test
    void aTemporarySubscriptionRetriesAfterItsDelayWithNewHeadersAndAFreshCount() {
        ServiceBusTransport transport = transport();
        DestinationDeclaration temporary = BILLING.withTemporary(true);
        transport.ensure(List.of(temporary));
        assertThat(operator().getSubscription("topic--events", "billing").getAutoDeleteOnIdle())
                .hasMinutes(5);
        send(transport, EVENTS, message("m"));
        IMessageReceiver receiver = transport.openReceiver(temporary);
        Envelope retry = message("m").with(MessageHeaders.ATTEMPTS, "1");
        Delivery failed = next(receiver);
        Instant start = Instant.now();

        assertThat(transport.redeliver(List.of(new Redelivery(failed, retry, Duration.ofMillis(700)))))
                .isEmpty();

        Delivery again = next(receiver);
        assertThat(Duration.between(start, Instant.now())).isGreaterThanOrEqualTo(Duration.ofMillis(700));
        assertThat(again.envelope().headers()).isEqualTo(retry.headers());
        assertThat(again.count()).isEqualTo(1);
    }

    @Test
    void twoNodesThatReplayOverlappingDeadLettersReplayEachOnce() {
        // A letter that one node lets go of just as the other closes its link stays locked, and a replay sits that out.
        ServiceBusTransport transport = transport("servicebus.lock-duration=20s", "connect-wait-timeout=90s");
        transport.ensure(List.of(QUEUE));
        send(
                transport,
                ORDERS,
                IntStream.range(0, 300).mapToObj(i -> message("m" + i)).toArray(Envelope[]::new));
        try (IMessageReceiver receiver = transport.openReceiver(QUEUE)) {
            while (backlog(transport, ORDERS) > 0) {
                transport.deadLetter(receiver.receive(300, Long.MAX_VALUE, PATIENCE).stream()
                        .map(delivery -> new Parking(delivery, delivery.envelope()))
                        .toList());
            }
        }
        List<DeadLetter> all = transport.listDeadLetters(DeadLetterQuery.all().withPage(0, 1_000), Set.of(ORDERS));
        assertThat(all).hasSize(300);
        ServiceBusTransport other = transport("connect-wait-timeout=90s");

        CompletableFuture<Integer> elsewhere =
                CompletableFuture.supplyAsync(() -> other.replayDeadLetters(all.subList(100, 250)));
        int here = transport.replayDeadLetters(all.subList(200, 300));

        assertThat(here + elsewhere.join()).isEqualTo(200);
        assertThat(backlog(transport, ORDERS)).isEqualTo(200);
        assertThat(deadLetters(transport, ORDERS)).isEqualTo(all.subList(0, 100));
    }
}

package io.tidings.memory;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidings.Address;
import io.tidings.DeadLetter;
import io.tidings.DeadLetterQuery;
import io.tidings.IMessageHandler;
import io.tidings.IReceivedMessage;
import io.tidings.MessageHeaders;
import io.tidings.MessagingException;
import io.tidings.RejectOptions;
import io.tidings.conformance.Recording;
import io.tidings.core.Messaging;
import io.tidings.core.host.IMessageObserver;
import io.tidings.spi.Delivery;
import io.tidings.spi.ISupportsDeadLetter;
import io.tidings.spi.Redelivery;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RetryTest extends CoreFixture {
    private final Exception outOfStock = new IOException("out of stock");

    record Refund(String id) {}

    @Test
    void byDefaultAMessageGetsTenAttemptsWithWaitsThatDoubleUpToFiveMinutes() {
        List<Duration> waits = recordWaitsWithoutWaiting();
        Messaging node = node("retry.initial-delay=");
        Recording<Order> handler = consume(node, Order.class, CONSUME, throwing(outOfStock));

        node.queue().enqueue(new Order("1"));

        assertThat(awaitDeadLetter(node).reason()).isEqualTo("max-attempts: java.io.IOException: out of stock");
        assertThat(handler.attempts()).containsExactly(1, 2, 3, 4, 5, 6, 7, 8, 9, 10);
        for (int i = 0; i < 9; i++) {
            assertThat(waits.get(i).toMillis()).isBetween(1_000L << i, Math.min(300_000, 1_200L << i));
        }
    }

    @Test
    void aConsumersAttemptsWinOverThePolicyAndTheConfigurationOverBoth() {
        setup.retry(policy -> policy.withMaxAttempts(5).withBackoff(attempt -> Duration.ZERO));
        Messaging node = node("consumer.configured.max-attempts=3");
        List<Recording<Order>> handlers = List.of(
                consume(node, Order.class, CONSUME.withSource("policy"), throwing(outOfStock)),
                consume(node, Order.class, CONSUME.withSource("own").withMaxAttempts(2), throwing(outOfStock)),
                consume(node, Order.class, CONSUME.withSource("configured").withMaxAttempts(2), throwing(outOfStock)));

        Stream.of("policy", "own", "configured")
                .forEach(queue -> node.queue().enqueue(new Order("1"), SEND.withDestination(queue)));

        eventually(() ->
                assertThat(node.deadLetters().count(DeadLetterQuery.all())).isEqualTo(3));
        assertThat(handlers).extracting(handler -> handler.ids().size()).containsExactly(5, 2, 3);
    }

    @Test
    void aCustomBackoffDecidesTheWaitsUnlessARejectionNamesOneOrItThrows() {
        List<Duration> waits = recordWaitsWithoutWaiting();
        setup.retry(policy -> policy.withMaxAttempts(4).withBackoff(attempt -> Duration.ofMinutes(60 / (3 - attempt))));
        Messaging node = node();
        consume(
                node,
                Order.class,
                CONSUME,
                message -> message.reject(
                        message.attempt() == 2
                                ? RejectOptions.defaults().withRedeliveryDelay(Duration.ofDays(3))
                                : RejectOptions.defaults()));

        node.queue().enqueue(new Order("1"));

        assertThat(awaitDeadLetter(node).reason()).isEqualTo("max-attempts");
        assertThat(waits).startsWith(Duration.ofMinutes(30), Duration.ofDays(3));
        assertThat(waits.get(2)).isBetween(Duration.ofSeconds(4), Duration.ofSeconds(5));
    }

    @Test
    void aTerminalRejectionParksAtOnceWithItsReason() {
        Messaging node = node();
        Recording<Order> handler = consume(
                node,
                Order.class,
                CONSUME,
                message -> message.reject(
                        RejectOptions.defaults().withTerminal(true).withReason("validation")));

        node.queue().enqueue(new Order("1"));

        assertThat(awaitDeadLetter(node).reason()).isEqualTo("validation");
        assertThat(handler.attempts()).containsExactly(1);
    }

    @Test
    void aListedExceptionParksAtOnceAlsoAsASubclassOrACause() {
        Messaging node = node("retry.non-retryable= java.lang.ArithmeticException , java.io.IOException");
        Recording<Order> handler =
                consume(node, Order.class, CONSUME, throwing(new UncheckedIOException(new EOFException())));

        node.queue().enqueue(new Order("1"));

        assertThat(awaitDeadLetter(node).reason()).startsWith("non-retryable");
        assertThat(handler.attempts()).containsExactly(1);
    }

    @Test
    void aRedeliveryDelayThatCannotBeHonouredThrowsAndLeavesTheMessageUnsettled() {
        transport.replace("maxRedeliveryDelay", (real, arguments) -> Duration.ofHours(12));
        Messaging node = node();
        node.queue().enqueue(new Order("1"));
        IReceivedMessage<Order> message = node.queue().receive(Order.class).orElseThrow();

        assertThatThrownBy(() -> message.reject(RejectOptions.defaults().withRedeliveryDelay(Duration.ofHours(13))))
                .hasMessageContaining("tidings.store.datasource");

        message.complete();
        assertThat(backlog(node)).isZero();
    }

    @Test
    void aTypeWithNoHandlerIsCountedOnEachOfFiftyDeliveriesWhileOthersFlow() {
        AtomicInteger unhandled = new AtomicInteger();
        observer = new IMessageObserver() {
            @Override
            public void unhandled(Delivery delivery) {
                unhandled.incrementAndGet();
            }
        };
        Messaging node = node("default-queue=all-work");
        Recording<Order> handler = consume(node, Order.class);

        List<String> ids = node.queue().enqueueBatch(List.of(new Refund("1"), new Order("2")));

        DeadLetter letter = awaitDeadLetter(node);
        assertThat(letter.reason()).isEqualTo("no-handler");
        assertThat(letter.stackTrace()).contains("UnhandledMessageTypeException", Refund.class.getName());
        assertThat(unhandled).hasValue(50);
        awaitIds(handler, ids.get(1));
    }

    @Test
    void withNoSinkADeadLetterGoesToTheConfiguredQueueWhereItCanBeRead() {
        transport = new AlteredMemory(ISupportsDeadLetter.class);
        Messaging node = node("retry.dead-letter-destination=failed");
        Recording<Order> parked = consume(node, Order.class, CONSUME.withSource("failed"), message -> {});
        consume(node, Order.class, CONSUME.withMaxAttempts(2), throwing(outOfStock));

        String failed = node.queue().enqueue(new Order("1"));
        String expired = node.queue().enqueue(new Order("2"), SEND.withTimeToLive(Duration.ZERO));

        awaitIds(parked, failed, expired);
        assertThat(parked.messages())
                .extracting(message -> message.headers().get(MessageHeaders.DEAD_LETTER_REASON))
                .containsExactlyInAnyOrder("expired", "max-attempts: " + outOfStock);
        assertThat(parked.attempts()).containsOnly(1);
        eventually(() -> assertThat(backlog(node)).isZero());
    }

    @Test
    void withNoSinkAndNoDestinationAMessageStaysInItsSource() {
        transport = new AlteredMemory(ISupportsDeadLetter.class);
        Messaging node = node("retry.initial-delay=1h");
        consume(node, Order.class, CONSUME.withMaxAttempts(1), throwing(outOfStock));

        node.queue().enqueue(new Order("1"));

        eventually(() -> assertThat(status(node).retried()).isEqualTo(1));
        assertThat(backlog(node)).isEqualTo(1);
    }

    @Test
    void whenParkingFailsTheMessageStaysAndIsParkedLater() {
        MovableClock time = new MovableClock();
        clock = time;
        transport.replace("deadLetter", (real, arguments) -> {
            transport.restore("deadLetter");
            throw new MessagingException("disk full");
        });
        Messaging node = node();
        consume(node, Order.class, CONSUME.withMaxAttempts(1), throwing(outOfStock));

        String id = node.queue().enqueue(new Order("1"));

        eventually(() -> {
            time.advance(Duration.ofSeconds(1));
            assertThat(node.deadLetters().list(DeadLetterQuery.all()))
                    .extracting(DeadLetter::messageId)
                    .containsExactly(id);
        });
    }

    @Test
    void anExceptionWhoseTextIsHugeUnprintableCircularOrBrokenIsParkedWithABoundedReason() {
        Exception circular = new Exception("outer");
        circular.initCause(new Exception("inner", circular));
        Exception broken = new Exception() {
            @Override
            public String getMessage() {
                throw new IllegalStateException();
            }

            @Override
            public synchronized Throwable getCause() {
                throw new IllegalStateException();
            }
        };
        Exception deep = new Exception("the root");
        for (int i = 0; i < 50; i++) {
            deep = new Exception("forged\nline \0 \uD83D {0} %s " + "語".repeat(100_000), deep);
        }
        Messaging node = node();

        for (Exception failure : List.of(circular, broken, deep)) {
            try (var _ = node.queue().startConsumer(Order.class, throwing(failure), CONSUME.withMaxAttempts(2))) {
                node.queue().enqueue(new Order("1"));
                DeadLetter letter = awaitDeadLetter(node);
                assertThat(letter.reason()).startsWith("max-attempts").doesNotContain("\n", "\0", "\uD83D");
                assertThat(letter.reason().getBytes(UTF_8).length).isLessThanOrEqualTo(1_000);
                assertThat(letter.stackTrace().getBytes(UTF_8).length).isLessThanOrEqualTo(8_000);
                assertThat(letter.stackTrace().contains("the root")).isEqualTo(failure.equals(deep));
                node.deadLetters().delete(letter);
            }
        }
    }

    @Test
    void nonsenseInTheLibrarysHeadersNeitherStopsAMessageNorSendsAnythingElsewhere() {
        Messaging node = node();
        Recording<Order> handler = consume(node, Order.class, CONSUME, message -> message.reply("answer"));

        sendForeign(
                node,
                ORDERS,
                "{\"id\":\"1\"}",
                MessageHeaders.ATTEMPTS,
                "-5",
                MessageHeaders.UNMATCHED,
                "99999999999999",
                MessageHeaders.PRIORITY,
                "high",
                MessageHeaders.REPLY_TO,
                "payments",
                MessageHeaders.CORRELATION_ID,
                "c".repeat(100_000));
        sendForeign(node, ORDERS, "{\"id\":\"2\"}", MessageHeaders.REPLY_TO, "tidings.replies.\0");
        sendForeign(node, ORDERS, "{\"id\":\"3\"}", MessageHeaders.DEADLINE, "tomorrow");

        assertThat(awaitDeadLetter(node).reason()).startsWith("unreadable").contains(MessageHeaders.DEADLINE);
        eventually(() -> assertThat(status(node).completed()).isEqualTo(2));
        assertThat(handler.attempts()).containsExactly(1, 1);
        assertThat(node.connections().get(0).destinations().isInPlace(new Address.Topic("payments")))
                .isFalse();
    }

    @Test
    void aTypeHeaderCannotPickAPlatformClassAndAnUntypedBodyIsNotGuessedAt() {
        Messaging node = node("default-queue=order", "retry.unmatched-max-attempts=1");
        Recording<Object> anything = consume(node, Object.class);
        consume(node, Order.class);

        sendForeign(node, ORDERS, "{}", MessageHeaders.TYPE, "java.util.HashMap");
        sendForeign(node, ORDERS, "{\"id\":\"1\"}");

        eventually(() -> assertThat(node.deadLetters().list(DeadLetterQuery.all()))
                .extracting(letter -> letter.reason().replaceAll(":.*", ""))
                .containsExactlyInAnyOrder("no-handler", "unreadable"));
        assertThat(anything.ids()).isEmpty();
    }

    @Test
    void replayAllCoversEveryPageAndSourceOnceThoughTheMessagesFailAgain() {
        Messaging node = node("retry.max-attempts=1");
        IMessageHandler<Order> reject = IReceivedMessage::reject;
        Recording<Order> first = consume(node, Order.class, CONSUME, reject);
        Recording<Order> second = consume(node, Order.class, CONSUME.withSource("other"), reject);
        node.queue().enqueueBatch(orders(250));
        node.queue().enqueueBatch(orders(3), SEND.withDestination("other"));
        eventually(() ->
                assertThat(node.deadLetters().count(DeadLetterQuery.all())).isEqualTo(253));

        assertThat(node.deadLetters().replayAll(DeadLetterQuery.all())).isEqualTo(253);

        eventually(() ->
                assertThat(node.deadLetters().count(DeadLetterQuery.all())).isEqualTo(253));
        assertThat(first.ids().stream()
                        .collect(Collectors.groupingBy(id -> id, Collectors.counting()))
                        .values())
                .hasSize(250)
                .containsOnly(2L);
        assertThat(second.ids()).hasSize(6);
        assertThat(node.deadLetters().deleteAll(DeadLetterQuery.all().withSource(ORDERS)))
                .isEqualTo(250);
        assertThat(node.deadLetters().count(DeadLetterQuery.all())).isEqualTo(3);
    }

    private List<Duration> recordWaitsWithoutWaiting() {
        List<Duration> waits = new CopyOnWriteArrayList<>();
        transport.replace("redeliver", (real, arguments) -> {
            Redelivery retry = AlteredMemory.<Redelivery>list(arguments[0]).get(0);
            waits.add(retry.delay());
            return real.redeliver(List.of(new Redelivery(retry.delivery(), retry.envelope(), Duration.ZERO)));
        });
        return waits;
    }
}

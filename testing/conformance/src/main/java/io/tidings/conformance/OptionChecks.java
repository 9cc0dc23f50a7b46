package io.tidings.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidings.ConsumerOptions;
import io.tidings.DeadLetter;
import io.tidings.DeadLetterQuery;
import io.tidings.IMessageHandler;
import io.tidings.IReceivedMessage;
import io.tidings.PartitionKey;
import io.tidings.ReceiveOptions;
import io.tidings.SendOptions;
import io.tidings.SourceStatus;
import io.tidings.core.Messaging;
import io.tidings.spi.ISupportsDeadLetter;
import io.tidings.spi.ISupportsDeduplication;
import io.tidings.spi.ISupportsDelayedDelivery;
import io.tidings.spi.ISupportsInspection;
import io.tidings.spi.ISupportsLockRenewal;
import io.tidings.spi.ISupportsOrdering;
import io.tidings.spi.ISupportsPriority;
import io.tidings.spi.ISupportsScheduling;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Each option is either honoured, or refused with an error that names it and the transport. */
final class OptionChecks extends NodeChecks {
    private static final SendOptions SEND = SendOptions.defaults();

    record Step(@PartitionKey String key, int number) {}

    OptionChecks(Broker broker) {
        super(broker);
    }

    @Check
    void aDelayIsHonouredOrRefused() throws Exception {
        Messaging node = node();
        Callable<String> send = () -> node.queue().enqueue(new Order("1"), SEND.withDelay(SHORT));
        if (!here.can(ISupportsDelayedDelivery.class) && node.outbox().isEmpty()) {
            assertRefused("delay", send::call);
            return;
        }
        Recording<Order> handler = consume(node);
        Instant start = Instant.now();

        awaitIds(handler, send.call());

        assertNotEarly(start, SHORT);
    }

    @Check
    void aScheduleThatAnotherNodeCanCancelIsHonouredOrRefused() {
        Messaging node = node();
        if (!here.can(ISupportsScheduling.class) && node.outbox().isEmpty()) {
            assertRefused(
                    "schedul",
                    () -> node.scheduler()
                            .schedule(new Order("1"), Instant.now().plus(SHORT)));
            return;
        }
        Recording<Order> handler = consume(node);
        String token;
        try (Messaging earlier = node()) {
            token = earlier.scheduler()
                    .schedule(new Order("cancelled"), Instant.now().plus(Duration.ofMinutes(30)));
        }

        assertThat(node.scheduler().cancel(token)).isTrue();
        assertThat(node.scheduler().cancel(token)).isFalse();

        Instant start = Instant.now();
        node.scheduler().schedule(new Order("kept"), start.plus(SHORT));
        eventually(() -> assertThat(handler.bodies()).containsExactly(new Order("kept")));
        assertNotEarly(start, SHORT);
    }

    @Check
    void priorityIsHonouredOrRefused() {
        Messaging node = node();
        if (!(here.transport() instanceof ISupportsPriority priority && priority.honoursPriority(work))) {
            assertRefused("priority", () -> node.queue().enqueue(new Order("1"), SEND.withPriority(9)));
            return;
        }
        String low = node.queue().enqueue(new Order("low"), SEND.withPriority(1));
        String high = node.queue().enqueue(new Order("high"), SEND.withPriority(8));

        Recording<Order> handler = new Recording<>();
        node.queue()
                .startConsumer(Order.class, handler, ConsumerOptions.defaults().withMaxConcurrency(1));

        eventually(() -> assertThat(handler.ids()).containsExactly(high, low));
    }

    @Check(ISupportsDeadLetter.class)
    void deduplicationDropsASecondSendButNoRetryOrReplayOrElseIsRefused() throws Exception {
        Messaging node = node("retry.max-attempts=2");
        Callable<String> send = () -> node.queue().enqueue(new Order("once"), SEND.withDeduplicationId("order-1"));
        if (!(here.transport() instanceof ISupportsDeduplication ids && ids.deduplicates(work))
                && node.outbox().isEmpty()) {
            assertRefused("deduplicationId", send::call);
            return;
        }
        AtomicInteger failures = new AtomicInteger(2);
        Recording<Order> handler = new Recording<>(
                message -> assertThat(failures.getAndDecrement()).isNotPositive());
        node.queue().startConsumer(Order.class, handler);
        String id = send.call();
        DeadLetter letter = awaitDeadLetters(work, 1).get(0);

        send.call();
        node.deadLetters().replay(letter);

        awaitIds(handler, id, id, id, node.queue().enqueue(new Order("marker")));
    }

    @Check(ISupportsDeadLetter.class)
    void anExpiredMessageIsParkedAndAReplayHandlesIt() {
        Messaging node = node();
        Recording<Order> handler = consume(node);
        String expired = node.queue().enqueue(new Order("expired"), SEND.withTimeToLive(Duration.ofNanos(1)));
        String fresh = node.queue().enqueue(new Order("fresh"), SEND.withTimeToLive(Duration.ofHours(1)));

        DeadLetter letter = awaitDeadLetters(work, 1).get(0);

        assertThat(letter.reason()).isEqualTo("expired");
        awaitIds(handler, fresh);
        node.deadLetters().replay(letter);
        awaitIds(handler, fresh, expired);
    }

    @Check
    void keyOrderHoldsThroughRetriesOnTwoNodesOrIsRefused() {
        if (!here.can(ISupportsOrdering.class)) {
            assertRefused("partitionKey", () -> node().queue().enqueue(new Step("a", 0)));
            return;
        }
        Map<String, Integer> next = new ConcurrentHashMap<>();
        Recording<Step> outOfOrder = new Recording<>();
        IMessageHandler<Step> handler = message -> {
            Step step = message.body();
            int expected = next.getOrDefault(step.key(), 0);
            // A rebalance may repeat the step that was last done, and no other.
            if (step.number() != expected && step.number() != expected - 1) {
                outOfOrder.handle(message);
            }
            if (step.number() % 3 == 0 && message.attempt() == 1) {
                message.reject();
            } else {
                next.put(step.key(), step.number() + 1);
            }
        };
        List<Messaging> nodes = List.of(node(), node());
        nodes.forEach(node -> node.queue().startConsumer(Step.class, handler));

        nodes.get(0)
                .queue()
                .enqueueBatch(IntStream.range(0, 30)
                        .mapToObj(i -> new Step("k" + i % 5, i / 5))
                        .toList());

        eventually(() -> assertThat(next.values()).hasSize(5).containsOnly(6));
        assertThat(outOfOrder.bodies()).isEmpty();
    }

    @Check
    void renewLockIsHonouredOrRefused() {
        Messaging node = node();
        node.queue().enqueue(new Order("1"));

        IReceivedMessage<Order> message = node.queue()
                .receive(Order.class, ReceiveOptions.defaults().withWait(timeout))
                .orElseThrow();

        if (here.can(ISupportsLockRenewal.class)) {
            message.renewLock();
        } else {
            assertRefused("renewLock", message::renewLock);
        }
        message.complete();
        node.close();
        assertEmpty(declare(work));
    }

    @Check
    void inspectionAndDeadLetterBrowsingAreHonouredOrRefused() throws Exception {
        Messaging node = node();
        node.queue().enqueue(new Order("1"));

        if (here.can(ISupportsInspection.class)) {
            assertThat(node.admin().sources()).extracting(SourceStatus::source).contains(work);
        } else {
            assertRefused("inspection", node.admin()::sources);
        }
        Callable<Long> count =
                () -> node.deadLetters().count(DeadLetterQuery.all().withSource(work));
        if (here.can(ISupportsDeadLetter.class)) {
            assertThat(count.call()).isZero();
        } else {
            assertRefused("dead letters", count::call);
        }
    }

    private static Recording<Order> consume(Messaging node) {
        Recording<Order> handler = new Recording<>();
        node.queue().startConsumer(Order.class, handler);
        return handler;
    }

    private void assertRefused(String option, ThrowingCallable use) {
        assertThatThrownBy(use)
                .isInstanceOf(UnsupportedOperationException.class)
                .hasMessageContainingAll(option, broker.provider().name());
    }
}

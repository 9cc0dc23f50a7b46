package io.tidings.memory;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidings.AckMode;
import io.tidings.Address;
import io.tidings.DeadLetter;
import io.tidings.IMessageHandler;
import io.tidings.IReceivedMessage;
import io.tidings.LeaseLostException;
import io.tidings.MessageHeaders;
import io.tidings.PartitionKey;
import io.tidings.conformance.Recording;
import io.tidings.core.Messaging;
import io.tidings.spi.Envelope;
import io.tidings.spi.ISupportsPush;
import io.tidings.spi.OutgoingMessage;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** How much a node takes and what it gives back, both where it pulls and where the transport pushes. */
@ParameterizedClass(name = "push: {0}")
@ValueSource(booleans = {false, true})
class ReceiveLoopTest extends CoreFixture {
    record Step(@PartitionKey String key, int number) {}

    @Parameter
    boolean push;

    private final CountDownLatch gate = new CountDownLatch(1);

    @BeforeEach
    void chooseTransport() {
        transport = push ? new AlteredMemory() : new AlteredMemory(ISupportsPush.class);
    }

    @AfterEach
    void openGate() {
        gate.countDown();
    }

    @Test
    void aSlowConsumerRunsItsConcurrencyAndLeavesTheRestToOthers() {
        Messaging slow = node();
        slow.queue().enqueueBatch(orders(100));
        Recording<Order> stuck = consume(slow, Order.class, CONSUME.withMaxConcurrency(3), message -> gate.await());
        eventually(() -> assertThat(stuck.ids()).hasSize(3));

        Recording<Order> fast = consume(node(), Order.class);

        eventually(() -> assertThat(fast.ids()).hasSize(97));
        assertThat(stuck.ids()).hasSize(3);
    }

    @Test
    void aFastConsumerSettlesInBatches() {
        AtomicInteger largest = new AtomicInteger();
        transport.replace("complete", (real, arguments) -> {
            largest.accumulateAndGet(AlteredMemory.list(arguments[0]).size(), Math::max);
            return real.complete(AlteredMemory.list(arguments[0]));
        });
        Messaging node = node();
        node.queue().enqueueBatch(orders(10_000));

        Recording<Order> handler = consume(node, Order.class);

        eventually(() -> assertThat(backlog(node)).isZero());
        assertThat(Set.copyOf(handler.ids())).hasSize(handler.ids().size()).hasSize(10_000);
        assertThat(largest).hasValueGreaterThan(16);
    }

    @Test
    void aConsumerThatSlowsDownGivesBackWhatItFetchedAtItsEarlierPace() {
        Messaging slowing = node();
        slowing.queue().enqueueBatch(orders(3_000));
        AtomicInteger quick = new AtomicInteger(1_000);
        Recording<Order> first = consume(slowing, Order.class, CONSUME.withMaxConcurrency(1), message -> {
            if (quick.getAndDecrement() <= 0) {
                gate.await();
            }
        });
        eventually(() -> assertThat(first.ids()).hasSize(1_001));

        Recording<Order> second = consume(node(), Order.class);

        eventually(() -> assertThat(second.ids().size()).isGreaterThanOrEqualTo(1_998));
        assertThat(second.attempts()).containsOnly(1);
    }

    @Test
    void whatIsHeldIsBoundedInBytesHoweverFastTheHandlers() {
        Messaging node = node();
        // One array serves as every body.
        Envelope large = new Envelope(Map.of(MessageHeaders.ID, "large"), new byte[1 << 20]);
        AtomicInteger mostHeld = new AtomicInteger();
        node.queue()
                .startConsumer(
                        message -> mostHeld.accumulateAndGet(status(node).held(), Math::max),
                        CONSUME.withSource("order"));

        node.connections().get(0).transport().send(ORDERS, Collections.nCopies(600, OutgoingMessage.of(large)));

        eventually(() -> assertThat(status(node).completed()).isEqualTo(600));
        assertThat(mostHeld.get()).as("MiB held").isBetween(1, 66);
    }

    @Test
    void shutdownLetsRunningHandlersFinishAndSendAndCostsTheRestNoAttempt() {
        Messaging leaving = node();
        leaving.queue().enqueueBatch(orders(20));
        Recording<Order> running = consume(leaving, Order.class, CONSUME.withMaxConcurrency(2), message -> {
            gate.await();
            leaving.queue().enqueue(new Order("follow-up"));
        });
        eventually(() -> assertThat(running.ids()).hasSize(2));
        CompletableFuture<Void> closing = inBackground(leaving::close);
        eventually(() -> assertThat(leaving.admin().consumers()).isEmpty());
        assertThatThrownBy(() -> closing.get(100, TimeUnit.MILLISECONDS)).isInstanceOf(TimeoutException.class);

        gate.countDown();

        closing.join();
        eventually(() -> assertThat(threads).noneMatch(Thread::isAlive));
        Recording<Order> next = consume(node(), Order.class);
        eventually(() -> assertThat(next.attempts()).hasSize(20).containsOnly(1));
        assertThat(next.ids()).doesNotContainAnyElementsOf(running.ids());
    }

    @Test
    void aHandlerThatOutlastsTheShutdownTimeoutIsInterruptedAndItsMessageKeepsItsAttempts() {
        Messaging leaving = node("shutdown-timeout=50ms", "retry.max-attempts=1");
        Recording<Order> running = consume(leaving, Order.class, CONSUME, message -> gate.await());
        String id = leaving.queue().enqueue(new Order("1"));
        awaitIds(running, id);

        leaving.close();

        eventually(() -> assertThat(threads).noneMatch(Thread::isAlive));
        Recording<Order> next = consume(node(), Order.class);
        awaitIds(next, id);
        assertThat(next.attempts()).containsExactly(1);
    }

    @Test
    void aMessageThatKillsItsNodeIsParkedAloneAndThoseFetchedBesideItKeepTheirAttempts() {
        Messaging watcher = node();
        watcher.queue().enqueueBatch(List.of(new Order("a"), new Order("poison"), new Order("b")));
        List<String> handled = new CopyOnWriteArrayList<>();

        for (int life = 1; backlog(watcher) > 0; life++) {
            assertThat(life).isLessThan(8);
            AtomicBoolean dying = new AtomicBoolean();
            Messaging node = node("shutdown-timeout=0", "retry.max-attempts=2");
            consume(node, Order.class, CONSUME, message -> {
                if (message.body().id().equals("poison")) {
                    dying.set(true);
                    gate.await();
                } else if (message.headers().containsKey(MessageHeaders.ISOLATED)) {
                    handled.add(message.body().id() + "#" + message.attempt());
                } else {
                    gate.await(); // still running when the poison strikes
                }
            });
            eventually(() -> assertThat(dying.get() || backlog(watcher) == 0).isTrue());
            node.connections().get(0).close();
            node.close();
        }

        DeadLetter letter = awaitDeadLetter(watcher);
        assertThat(letter.body()).asString(UTF_8).contains("poison");
        assertThat(letter.reason()).startsWith("crashed");
        assertThat(handled).containsExactlyInAnyOrder("a#1", "b#1");
    }

    @Test
    void underRandomFailuresPausesAndRestartsEveryKeyIsHandledOnceAndInOrder() {
        Random random = new Random(7);
        Map<String, List<Integer>> done = new ConcurrentHashMap<>();
        IMessageHandler<Step> handler = message -> {
            Step step = message.body();
            if (Math.floorMod(Objects.hash(step, message.attempt()), 5) == 0) {
                message.reject();
            } else {
                done.computeIfAbsent(step.key(), key -> new CopyOnWriteArrayList<>())
                        .add(step.number());
            }
        };
        Messaging steady = node();
        Address.Source source =
                steady.queue().startConsumer(Step.class, handler).source();

        for (int round = 0; round < 20; round++) {
            try (Messaging passing = node()) {
                passing.queue().startConsumer(Step.class, handler);
                int first = round * 100;
                passing.queue()
                        .enqueueBatch(IntStream.range(first, first + 100)
                                .mapToObj(i -> new Step("k" + i % 20, i / 20))
                                .toList());
                if (random.nextBoolean()) {
                    steady.admin().pause(source);
                    steady.admin().resume(source);
                }
            }
        }

        eventually(() -> assertThat(backlog(steady)).isZero());
        assertThat(done.values())
                .hasSize(20)
                .containsOnly(IntStream.range(0, 100).boxed().toList());
    }

    @Test
    void aHandlerWhoseLeaseWasLostIsToldAndTheMessageComesAgain() {
        transport.replace("renewLocks", (real, arguments) -> {
            real.abandon(AlteredMemory.list(arguments[0]));
            return arguments[0];
        });
        Messaging node = node();
        Recording<Order> handler = consume(node, Order.class, CONSUME.withAckMode(AckMode.MANUAL), message -> {});
        String id = node.queue().enqueue(new Order("1"));
        awaitIds(handler, id);
        IReceivedMessage<Order> lost = handler.messages().get(0);

        assertThatThrownBy(lost::renewLock).isInstanceOf(LeaseLostException.class);
        assertThatThrownBy(lost::complete).isInstanceOf(LeaseLostException.class);

        awaitIds(handler, id, id);
        assertThat(backlog(node)).isEqualTo(1);
    }
}

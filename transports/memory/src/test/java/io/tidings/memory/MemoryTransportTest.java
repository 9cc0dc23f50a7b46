package io.tidings.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.tidings.Address;
import io.tidings.DeadLetterQuery;
import io.tidings.DestinationDeclaration;
import io.tidings.DestinationNotFoundException;
import io.tidings.MessageHeaders;
import io.tidings.MessagingException;
import io.tidings.SourceStatus;
import io.tidings.conformance.PlainContext;
import io.tidings.spi.Delivery;
import io.tidings.spi.Envelope;
import io.tidings.spi.IMessageReceiver;
import io.tidings.spi.ITransaction;
import io.tidings.spi.OutgoingMessage;
import io.tidings.spi.Parking;
import io.tidings.spi.Redelivery;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What the conformance suite leaves to each transport: here the capacity, the clock and transactions. */
class MemoryTransportTest {
    private static final Address.Queue QUEUE = new Address.Queue("orders");
    private static final Address.Topic TOPIC = new Address.Topic("events");
    private static final Duration HOUR = Duration.ofHours(1);

    private final MovableClock clock = new MovableClock();
    private final PlainTransactions transactions = new PlainTransactions();
    private PlainContext context;
    private MemoryTransport transport;
    private IMessageReceiver receiver;

    @AfterEach
    void close() {
        transport.close();
    }

    @Test
    void inFailModeABatchThatDoesNotFitIsRefusedWhole() {
        start("memory.capacity=3", "memory.full-mode= FAIL ");
        send(QUEUE, "a", "b");

        assertThatThrownBy(() -> send(QUEUE, "c", "d"))
                .isExactlyInstanceOf(MessagingException.class)
                .hasMessageContainingAll("queue 'orders'", "Nothing was stored", "tidings.memory.capacity");

        send(QUEUE, "e");
        assertThat(drain()).containsExactly("a", "b", "e");
    }

    @Test
    void inWaitModeABatchLargerThanTheCapacityGoesInAsRoomComes() throws Exception {
        start("memory.capacity=2");
        Future<?> sending = CoreFixture.inBackground(() -> send(QUEUE, "a", "b", "c", "d", "e"));

        List<String> received = new ArrayList<>();
        await().until(() -> {
            assertThat(transport.inspect(Set.of()).get(0).backlog()).isLessThanOrEqualTo(2);
            received.addAll(drain());
            return received.size() == 5;
        });

        sending.get();
        assertThat(received).containsExactly("a", "b", "c", "d", "e");
    }

    @Test
    void aWaitForRoomEndsAndSaysHowMuchWasStored() {
        start("memory.capacity=2", "connect-wait-timeout=50ms");

        assertThatThrownBy(() -> send(QUEUE, "a", "b", "c")).hasMessageContaining("Only the first 2");
    }

    @Test
    void closingReleasesASenderThatWaits() {
        start("memory.capacity=1", "connect-wait-timeout=1h");
        Future<?> sending = CoreFixture.inBackground(() -> send(QUEUE, "a", "b"));
        await().until(() -> !receive().isEmpty());

        transport.close();

        assertThatThrownBy(sending::get).hasMessageContaining("closed");
    }

    @Test
    void oneFullSubscriptionKeepsAPublishFromAll() {
        start("memory.capacity=1", "memory.full-mode=fail");
        transport.ensure(Stream.of("empty", "full")
                .map(TOPIC::subscription)
                .map(DestinationDeclaration::of)
                .toList());
        send(TOPIC.subscription("full"), "a");

        assertThatThrownBy(() -> send(TOPIC, "b")).hasMessageContaining("subscription 'full'");

        assertThat(transport.inspect(Set.of()))
                .extracting(SourceStatus::backlog)
                .containsExactly(0L, 0L, 1L);
    }

    @Test
    void deadLettersTakeRoomUntilTheyAreDeleted() {
        start("memory.capacity=1", "memory.full-mode=fail");
        send(QUEUE, "a");
        transport.deadLetter(receive().stream()
                .map(delivery -> new Parking(delivery, delivery.envelope()))
                .toList());

        assertThatThrownBy(() -> send(QUEUE, "b")).hasMessageContaining("0 messages and 1 dead letters");

        transport.deleteDeadLetters(transport.listDeadLetters(DeadLetterQuery.all(), Set.of()));
        send(QUEUE, "b");
        assertThat(drain()).containsExactly("b");
    }

    @Test
    void aPublishWithNoSubscriptionIsReported() {
        start();

        send(TOPIC, "a", "b");

        assertThat(context.discarded(TOPIC)).isEqualTo(2);
    }

    @Test
    void aWaitingReceiverNoticesAJumpOfTheClockAndHeldMessagesStayHeld() throws Exception {
        start();
        send(QUEUE, "held");
        List<Delivery> held = receive();
        Future<List<Delivery>> waiting = CompletableFuture.supplyAsync(() -> receiver.receive(9, 999, HOUR));
        transport.send(QUEUE, List.of(new OutgoingMessage(envelope("delayed"), HOUR, null)));
        clock.advance(HOUR.minusNanos(1));
        assertThatThrownBy(() -> waiting.get(100, TimeUnit.MILLISECONDS)).isInstanceOf(TimeoutException.class);

        clock.advance(Duration.ofNanos(1));

        assertThat(ids(waiting.get(10, TimeUnit.SECONDS))).containsExactly("delayed");
        assertThat(transport.complete(held)).isEmpty();
    }

    @Test
    void aDeduplicationIdIsForgottenAfterItsWindow() {
        start("deduplication-window=1h");

        for (String id : List.of("first", "duplicate", "later")) {
            transport.send(QUEUE, List.of(new OutgoingMessage(envelope(id), Duration.ZERO, "same")));
            clock.advance(HOUR.dividedBy(2));
        }

        assertThat(drain()).containsExactly("first", "later");
    }

    @Test
    void aMillionRememberedIdsRefuseFurtherOnesUntilTheyExpire() {
        MemoryBroker broker = new MemoryBroker();
        start(broker);
        for (int i = 0; i < 1_000_000; i++) {
            broker.recentIds.add(QUEUE, Integer.toString(i), clock.instant(), HOUR);
        }
        List<OutgoingMessage> another = List.of(new OutgoingMessage(envelope("a"), Duration.ZERO, "another"));

        assertThatThrownBy(() -> transport.send(QUEUE, another)).hasMessageContaining("tidings.deduplication-window");

        clock.advance(HOUR);
        transport.send(QUEUE, another);
        assertThat(drain()).containsExactly("a");
    }

    @Test
    void aMovedBacklogKeepsEachKeysOrderBehindARetry() {
        start();
        Address.Queue old = new Address.Queue("old");
        transport.ensure(List.of(DestinationDeclaration.of(old)));
        transport.send(
                old,
                Stream.of("a1", "a2")
                        .map(id -> OutgoingMessage.of(envelope(id).with(MessageHeaders.PARTITION_KEY, "a")))
                        .toList());
        Delivery first = transport
                .openReceiver(DestinationDeclaration.of(old))
                .receive(9, 999, Duration.ZERO)
                .get(0);
        transport.redeliver(List.of(new Redelivery(first, first.envelope(), HOUR)));

        assertThat(transport.moveBacklog(old, QUEUE)).isEqualTo(2);

        assertThat(drain()).isEmpty();
        clock.advance(HOUR);
        assertThat(drain()).containsExactly("a1");
        assertThat(drain()).containsExactly("a2");
    }

    @Test
    void aSendInATransactionArrivesOnlyWithTheCommitEvenPastTheCapacity() {
        start("memory.capacity=1", "memory.full-mode=fail");
        PlainTransaction committed = transactions.begin(() -> send(QUEUE, "committed"));
        transactions.begin(() -> send(QUEUE, "rolled back")).rollBack();
        send(QUEUE, "plain");
        assertThatThrownBy(() -> transactions.begin(() -> send(QUEUE, "no room")))
                .hasMessageContaining("is full");

        committed.commit();

        assertThat(drain()).containsExactly("plain", "committed");
    }

    @Test
    void aSendInATransactionCreatesItsQueueOnlyIfTheTopologyAllows() {
        Address.Queue missing = new Address.Queue("missing");
        start("topology=none");
        assertThatThrownBy(() -> transactions.begin(() -> send(missing, "a")))
                .isInstanceOf(DestinationNotFoundException.class);
        transport.close();

        start();
        transactions.begin(() -> send(missing, "a")).commit();

        assertThat(transport.inspect(Set.of()))
                .extracting(SourceStatus::backlog)
                .containsExactly(0L, 1L);
    }

    @Test
    void aCompletionInATransactionHoldsItsMessageUntilTheOutcome() {
        start();
        send(QUEUE, "committed", "rolled back");
        List<Delivery> held = receive();
        PlainTransaction committed = transactions.begin(
                () -> assertThat(transport.complete(held.subList(0, 1))).isEmpty());
        PlainTransaction rolledBack = transactions.begin(
                () -> assertThat(transport.complete(held.subList(1, 2))).isEmpty());
        transport.abandon(held);
        receiver.close();
        receiver = transport.openReceiver(DestinationDeclaration.of(QUEUE));
        assertThat(receive()).isEmpty();

        committed.commit();
        rolledBack.rollBack();

        assertThat(drain()).containsExactly("rolled back");
        transactions.begin(() -> assertThat(transport.complete(held)).isEqualTo(held));
    }

    @Test
    void schedulingAndCancellingTakeEffectOnlyWithTheCommit() {
        start();
        String kept = schedule("cancel rolled back");
        String cancelled = schedule("cancelled");
        transactions.begin(() -> assertThat(transport.cancel(kept)).isTrue()).rollBack();
        transactions
                .begin(() -> assertThat(transport.cancel(cancelled)).isTrue())
                .commit();
        transactions.begin(() -> schedule("rolled back")).rollBack();
        transactions.begin(() -> schedule("committed")).commit();
        transactions
                .begin(() -> assertThat(transport.cancel(schedule("scheduled and cancelled")))
                        .isTrue())
                .commit();

        clock.advance(HOUR);

        assertThat(drain()).containsExactly("cancel rolled back", "committed");
    }

    private void start(String... settings) {
        start(new MemoryBroker(), settings);
    }

    private void start(MemoryBroker broker, String... settings) {
        context = new PlainContext(PlainContext.parse(settings), Map.of("broker", broker)) {
            @Override
            public Clock clock() {
                return clock;
            }

            @Override
            public Optional<ITransaction> transaction() {
                return transactions.current();
            }
        };
        transport = (MemoryTransport) new MemoryProvider().create(context);
        transport.ensure(List.of(DestinationDeclaration.of(QUEUE)));
        receiver = transport.openReceiver(DestinationDeclaration.of(QUEUE));
    }

    private void send(Address destination, String... ids) {
        transport.send(
                destination,
                Stream.of(ids).map(id -> OutgoingMessage.of(envelope(id))).toList());
    }

    private String schedule(String id) {
        return transport.schedule(
                QUEUE, OutgoingMessage.of(envelope(id)), clock.instant().plus(HOUR));
    }

    private List<Delivery> receive() {
        return receiver.receive(100, Long.MAX_VALUE, Duration.ZERO);
    }

    private List<String> drain() {
        List<Delivery> deliveries = receive();
        transport.complete(deliveries);
        return ids(deliveries);
    }

    private static List<String> ids(List<Delivery> deliveries) {
        return deliveries.stream().map(delivery -> delivery.envelope().id()).toList();
    }

    private static Envelope envelope(String id) {
        return new Envelope(Map.of(MessageHeaders.ID, id), new byte[1]);
    }
}

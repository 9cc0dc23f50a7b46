package io.tidings.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidings.Address;
import io.tidings.DestinationDeclaration;
import io.tidings.Limits;
import io.tidings.MessageHeaders;
import io.tidings.RetryPolicy;
import io.tidings.spi.Delivery;
import io.tidings.spi.Envelope;
import io.tidings.spi.IMessageReceiver;
import io.tidings.spi.ISupportsDeduplication;
import io.tidings.spi.ISupportsRedeliveryDelay;
import io.tidings.spi.OutgoingMessage;
import io.tidings.spi.Settings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/** What goes in comes out. */
final class DeliveryChecks extends Checks {
    DeliveryChecks(Broker broker) {
        super(broker);
    }

    /** Headers that brokers, databases and their clients tend to treat specially. */
    static Envelope awkward(String id) {
        Map<String, String> headers = new HashMap<>();
        headers.put(MessageHeaders.ID, id);
        headers.put(MessageHeaders.TYPE, "größe.注文");
        headers.put("grüße-見出し", "naïve 日本語 😀 שלום");
        headers.put("control", "nul\0 tab\t line\r\n");
        headers.put("quoting", "'; -- \" \\ \\u0000 %s ${x} {\"a\":[1]}");
        headers.put("empty", "");
        headers.put("spaces", "  padded  ");
        headers.put("number", "007");
        headers.put("Case", "upper");
        headers.put("case", "lower");
        headers.put("CC", "copy");
        headers.put("x-delivery-count", "many");
        headers.put("語".repeat(Limits.MAX_NAME_LENGTH), "v".repeat(8_000));
        byte[] body = new byte[512];
        for (int i = 0; i < body.length; i++) {
            body[i] = (byte) i;
        }
        return new Envelope(headers, body);
    }

    @Check
    void everyByteAndHeaderComesBackUnchangedAlsoAfterARedelivery() {
        DestinationDeclaration queue = queue();
        Envelope sent = awkward("ïd 😀");
        here.send(queue, sent);

        Tap tap = tap(queue, there);
        for (Held held :
                List.of(tap.next().redeliver(1, Duration.ZERO), tap.next().complete())) {
            assertThat(held.envelope().headers()).containsAllEntriesOf(sent.headers());
            assertThat(held.envelope().body()).isEqualTo(sent.body());
            assertThat(held.delivery().source()).isEqualTo(queue.address());
            assertThat(held.count()).isEqualTo(1);
        }
    }

    @Check
    void anEmptyBodyAndTheLongestIdAndKeyAreCarried() {
        DestinationDeclaration queue = orderedQueue();
        String longest = "é".repeat(Limits.MAX_NAME_LENGTH);
        Map<String, String> headers = Map.of(
                MessageHeaders.ID,
                longest,
                MessageHeaders.PARTITION_KEY,
                longest,
                MessageHeaders.CORRELATION_ID,
                longest);
        here.send(queue, new Envelope(headers, new byte[0]));

        Envelope received = tap(queue, there).next().complete().envelope();

        assertThat(received.body()).isEmpty();
        assertThat(received.headers()).containsAllEntriesOf(headers);
    }

    @Check
    void aLargeBatchArrivesWholeAndIsCompletedInOneCall() {
        DestinationDeclaration queue = queue();
        Envelope[] batch = messages(300);
        here.send(queue, batch);

        try (Tap tap = tap(queue, there)) {
            List<Held> held = tap.take(batch.length);
            assertThat(held).extracting(Held::id).containsExactlyInAnyOrder(ids(batch));
            assertThat(held).extracting(Held::count).containsOnly(1);
            assertThat(there.transport()
                            .complete(held.stream().map(Held::delivery).toList()))
                    .isEmpty();
        }

        assertEmpty(queue);
    }

    @Check
    void aBatchEndsWithTheMessageThatOverstepsItsBytes() {
        DestinationDeclaration queue = queue();
        here.send(
                queue,
                Stream.of(messages(6))
                        .map(m -> new Envelope(m.headers(), new byte[1_000]))
                        .toArray(Envelope[]::new));

        IMessageReceiver receiver = tap(queue, there).receiver();
        List<Integer> sizes = new ArrayList<>();
        eventually(() -> {
            List<Delivery> batch = receiver.receive(100, 1_500, Duration.ofMillis(100));
            sizes.add(batch.size());
            assertThat(sizes.stream().mapToInt(size -> size).sum()).isEqualTo(6);
        });

        assertThat(sizes).allMatch(size -> size <= 2);
    }

    @Check
    void aWaitingReceiverGetsWhatIsSentMeanwhile() throws Exception {
        DestinationDeclaration queue = queue();
        Tap tap = tap(queue, there);
        tap.expectNothing();
        Future<List<Delivery>> waiting = receiveInBackground(tap.receiver());

        here.send(queue, message("late"));

        assertThat(waiting.get(timeout.toMillis(), TimeUnit.MILLISECONDS))
                .extracting(delivery -> delivery.envelope().id())
                .containsExactly("late");
    }

    @Check
    void receivesThatDoNotWaitStillFindAMessage() {
        DestinationDeclaration queue = queue();
        here.send(queue, message("m"));

        IMessageReceiver receiver = tap(queue, there).receiver();

        eventually(() ->
                assertThat(receiver.receive(1, Long.MAX_VALUE, Duration.ZERO)).hasSize(1));
    }

    @Check
    void wakeUpEndsTheRunningOrTheNextReceive() throws Exception {
        IMessageReceiver receiver = tap(queue(), there).receiver();

        receiver.wakeUp();
        assertThat(receiveInBackground(receiver).get(timeout.toMillis(), TimeUnit.MILLISECONDS))
                .isEmpty();

        Future<List<Delivery>> waiting = receiveInBackground(receiver);
        assertThatThrownBy(() -> waiting.get(300, TimeUnit.MILLISECONDS)).isInstanceOf(TimeoutException.class);
        receiver.wakeUp();
        assertThat(waiting.get(timeout.toMillis(), TimeUnit.MILLISECONDS)).isEmpty();
    }

    @Check
    void competingReceiversCompleteEachMessageOnce() {
        DestinationDeclaration queue = queue();
        Envelope[] all = messages(200);
        ExecutorService threads = Executors.newCachedThreadPool();
        onClose(threads::shutdownNow);
        Collection<String> completed = new ConcurrentLinkedQueue<>();
        AtomicBoolean done = new AtomicBoolean();
        List<CompletableFuture<Void>> consumers = Stream.of(tap(queue, here), tap(queue, there), tap(queue, there))
                .map(tap -> CompletableFuture.runAsync(() -> consume(tap, completed, done), threads))
                .toList();

        try {
            here.send(queue, Arrays.copyOfRange(all, 0, 100));
            there.send(queue, Arrays.copyOfRange(all, 100, 200));
            eventually(() -> assertThat(completed).contains(ids(all)));
        } finally {
            done.set(true);
            consumers.forEach(CompletableFuture::join);
        }

        assertThat(completed).doesNotHaveDuplicates();
    }

    @Check
    void whatAClosedInstanceSentIsStillThere() {
        DestinationDeclaration queue = queue();
        Client sender = connect(Map.of());
        sender.transport().connect();
        sender.send(queue, message("kept"));
        sender.close();

        tap(queue, there).expectOnly("kept");
    }

    @Check
    void limitsAreStatedBeforeConnecting() {
        Address.Queue queue = new Address.Queue(name("q"));
        try (Client unconnected = new Client(broker.provider().create(broker.context(Map.of())))) {
            assertThat(unconnected.transport().maxMessageSize(queue)).isGreaterThanOrEqualTo(64 * 1024);
            assertThat(unconnected.as(ISupportsRedeliveryDelay.class).maxRedeliveryDelay(queue))
                    .as("ordinary backoff needs no database")
                    .isGreaterThanOrEqualTo(RetryPolicy.MAX_DELAY);
        }
        assertThat(broker.provider().name()).isLowerCase();
        assertThat(broker.provider().settingKeys()).noneMatch(key -> key.startsWith(Settings.PREFIX));
    }

    @Check(ISupportsDeduplication.class)
    void aRepeatedDeduplicationIdIsDroppedButItsRedeliveryIsNot() {
        DestinationDeclaration queue = queue();
        DestinationDeclaration other = create(declare(new Address.Queue(name("other"))));
        if (!here.as(ISupportsDeduplication.class).deduplicates(queue.address())) {
            return;
        }
        here.transport().send(queue.address(), List.of(once("first", "a"), once("same batch", "a")));
        there.send(queue, once("other sender", "a"));
        there.send(other, once("other queue", "a"));

        Tap tap = tap(queue, there);
        tap.next("first").redeliver(1, Duration.ZERO);
        here.send(queue, once("other id", "A"));

        tap.expectOnly("first", "other id");
        tap(other, there).expectOnly("other queue");
    }

    private static OutgoingMessage once(String id, String deduplicationId) {
        return new OutgoingMessage(message(id), Duration.ZERO, deduplicationId);
    }

    /** A rebalance may make a delivery stale; then its message comes again, and only that completion counts. */
    private static void consume(Tap tap, Collection<String> completed, AtomicBoolean done) {
        while (!done.get()) {
            for (Held held : tap.poll(7, Duration.ofMillis(50))) {
                if (held.client().transport().complete(List.of(held.delivery())).isEmpty()) {
                    completed.add(held.id());
                }
            }
        }
    }

    private Future<List<Delivery>> receiveInBackground(IMessageReceiver receiver) {
        return CompletableFuture.supplyAsync(
                () -> receiver.receive(10, Long.MAX_VALUE, timeout.multipliedBy(2)), OWN_THREAD);
    }
}

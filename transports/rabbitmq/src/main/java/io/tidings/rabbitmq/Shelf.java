package io.tidings.rabbitmq;

import io.tidings.Address;
import io.tidings.MessageHeaders;
import io.tidings.spi.Envelope;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The side queue of an ordered source. It stores the messages that have left the source's queue but are not finished:
 * retries, and those that wait behind them. For each key, what is on the shelf comes before what is in the queue.
 *
 * <p>It is also the lock. It has a single active consumer, who holds all of its messages and among them a baton. When
 * that consumer goes, the baton reaches the next, who thereby learns that it is active.
 */
final class Shelf implements AutoCloseable {
    private static final String BATON = "baton";
    private static final String REMINDER = "reminder";
    private static final String SEQUENCE = "sequence";
    private static final String SLEEPS_UNTIL = "sleeps_until";
    private static final String SLEEP_MILLIS = "sleep_millis";
    private static final String COPY = "copy";

    private final Broker broker;
    private final Address.Source source;
    private final Target queue;
    private final ConsumerChannel channel;
    private final String holder = UUID.randomUUID().toString();
    private final AtomicLong copies = new AtomicLong();
    /** The delivery tags of the copies that are on their way back to us. */
    private final Map<String, CompletableFuture<Long>> expected = new ConcurrentHashMap<>();

    private volatile long batonTag;

    Shelf(Broker broker, Address.Source source, Consumer<RuntimeException> onFailure) {
        this.broker = broker;
        this.source = source;
        queue = Target.queue(Names.shelf(source));
        channel = broker.openChannel(source, queue.name(), cause -> {
            expected.values().forEach(tag -> tag.completeExceptionally(cause));
            onFailure.accept(cause);
        });
    }

    /** Joins the line of consumers. The handler gets whatever this consumer did not {@link #put} itself. */
    void consume(Consumer<Arrival> handler) {
        channel.consume(ConsumerChannel.MAX_PREFETCH, arrival -> {
            CompletableFuture<Long> tag = expected.remove(arrival.notes().getOrDefault(COPY, ""));
            if (tag == null) {
                handler.accept(arrival);
            } else {
                tag.complete(arrival.tag());
            }
        });
    }

    /** Makes sure that there is a baton. The active consumer throws away those it has no use for. */
    void offerBaton() {
        broker.publisher().publish(source, queue, List.of(Parcel.noted(signal(), Map.of(BATON, holder))));
    }

    /** Swaps the baton for a new one. On return, all that was on the shelf before has reached the handler. */
    void renewBaton() {
        long old = batonTag;
        batonTag = store(List.of(Parcel.noted(signal(), Map.of(BATON, holder)))).get(0);
        remove(old == 0 ? List.of() : List.of(old));
    }

    /** Stores a copy of each message, and returns the tags by which this consumer holds the copies. */
    List<Long> put(List<HeldMessage> messages) {
        return store(messages.stream().map(Shelf::copy).toList());
    }

    void sendReminders(List<HeldMessage.Sleep> sleeps) {
        List<Parcel> reminders = sleeps.stream()
                .map(sleep -> new Parcel(signal(), Map.of(REMINDER, sleep.reminder()), sleep.length()))
                .toList();
        broker.publisher().publish(source, queue, reminders);
    }

    void remove(List<Long> tags) {
        channel.acknowledge(tags);
    }

    /** Removes batons and reminders. Anything else was put here by mistake, and moves to the source's queue. */
    void discard(List<Arrival> signals) {
        List<Parcel> misplaced = signals.stream()
                .filter(signal -> Stream.of(BATON, REMINDER).noneMatch(signal.notes()::containsKey))
                .map(signal -> Parcel.of(signal.envelope(), Duration.ZERO))
                .toList();
        broker.publisher().publish(source, Target.of(source), misplaced);
        remove(signals.stream().map(Arrival::tag).toList());
    }

    void awaitRemoved() {
        channel.awaitAcknowledged(cannotArrive -> {});
    }

    @Override
    public void close() {
        channel.close();
    }

    static Set<String> reminders(List<Arrival> arrivals) {
        return arrivals.stream()
                .flatMap(arrival -> Stream.ofNullable(arrival.notes().get(REMINDER)))
                .collect(Collectors.toSet());
    }

    static Optional<HeldMessage> message(Arrival arrival) {
        if (!arrival.notes().containsKey(SEQUENCE)) {
            return Optional.empty();
        }
        HeldMessage message = new HeldMessage(arrival.number(SEQUENCE), arrival);
        message.shelved = true;
        String reminder = arrival.notes().get(SLEEPS_UNTIL);
        if (reminder != null) {
            Duration length = Duration.ofMillis(arrival.number(SLEEP_MILLIS));
            message.sleep = new HeldMessage.Sleep(reminder, length, System.nanoTime());
            // It slept through whatever sent this copy back.
            message.count = Math.max(1, message.count - (int) arrival.returns());
        }
        return Optional.of(message);
    }

    private static Parcel copy(HeldMessage message) {
        Map<String, String> notes =
                new HashMap<>(Parcel.counted(message.envelope, message.count).notes());
        notes.put(SEQUENCE, Long.toString(message.sequence));
        if (message.sleep != null) {
            notes.put(SLEEPS_UNTIL, message.sleep.reminder());
            notes.put(SLEEP_MILLIS, Long.toString(message.sleep.length().toMillis() + 1));
        }
        return Parcel.noted(message.envelope, notes);
    }

    private List<Long> store(List<Parcel> parcels) {
        List<Parcel> marked = new ArrayList<>();
        List<CompletableFuture<Long>> tags = new ArrayList<>();
        for (Parcel parcel : parcels) {
            String copy = holder + "/" + copies.incrementAndGet();
            Map<String, String> notes = new HashMap<>(parcel.notes());
            notes.put(COPY, copy);
            marked.add(Parcel.noted(parcel.envelope(), notes));
            tags.add(expected.computeIfAbsent(copy, absent -> new CompletableFuture<>()));
        }
        broker.publisher().publish(source, queue, marked);
        return tags.stream().map(this::await).toList();
    }

    private long await(CompletableFuture<Long> tag) {
        try {
            return tag.get(broker.connections().patience().toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            throw Failures.interrupted(e);
        } catch (ExecutionException | TimeoutException e) {
            throw Failures.translate(e, "deliver from " + queue, null);
        }
    }

    private static Envelope signal() {
        return new Envelope(Map.of(MessageHeaders.ID, UUID.randomUUID().toString()), new byte[0]);
    }
}

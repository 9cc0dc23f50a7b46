package io.tidings.memory;

import io.tidings.Address;
import io.tidings.DeadLetter;
import io.tidings.SourceStatus;
import io.tidings.spi.KeyGate;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.concurrent.locks.Condition;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The messages of one queue or subscription. Each is in one place: delayed, behind its key, ready, held by a receiver,
 * or parked. Guarded by the broker's lock.
 */
final class Buffer {
    private static final int PRIORITIES = 10;

    final Address.Source source;

    /** Signalled when a receiver may have something new to do. */
    final Condition changed;

    final List<MemoryReceiver> receivers = new ArrayList<>();

    /** By entry id, oldest first. */
    final Map<String, DeadLetter> deadLetters = new LinkedHashMap<>();

    /** When the last receiver closed, or else when the buffer was made. */
    Instant idleSince;

    private final PriorityQueue<Stored> delayed =
            new PriorityQueue<>(Comparator.<Stored, Instant>comparing(message -> message.due)
                    .thenComparingLong(message -> message.sequence));
    private final KeyGate<Stored> gate = new KeyGate<>();
    private final List<ArrayDeque<Stored>> lanes =
            Stream.generate(ArrayDeque<Stored>::new).limit(PRIORITIES).toList();

    /** Has a bit for each lane that holds a message. */
    private int occupied;

    private int backlog;
    private long sequence;
    private boolean deleted;

    Buffer(Address.Source source, Condition changed, Instant now) {
        this.source = source;
        this.changed = changed;
        this.idleSince = now;
    }

    /** What counts against the capacity. Dead letters do, so that parking and replaying never need room. */
    int size() {
        return backlog + deadLetters.size();
    }

    boolean hasReady() {
        return occupied != 0;
    }

    boolean isDeleted() {
        return deleted;
    }

    @Nullable
    Instant nextDue() {
        Stored next = delayed.peek();
        return next == null ? null : next.due;
    }

    void add(Stored message, Instant now) {
        // What fell due earlier goes first in its key's order, even if no receiver has looked since.
        promote(now);
        backlog++;
        if (message.admitted || !message.due.isAfter(now)) {
            admit(message, now);
        } else {
            delay(message);
        }
    }

    /** Makes ready the delayed messages that are due. */
    void promote(Instant now) {
        while (!delayed.isEmpty() && !delayed.element().due.isAfter(now)) {
            Stored message = delayed.remove();
            if (message.admitted) {
                place(message, now);
            } else {
                admit(message, now);
            }
        }
    }

    /** Takes the next ready message, of which there must be one. */
    Stored take() {
        int priority = Integer.SIZE - 1 - Integer.numberOfLeadingZeros(occupied);
        ArrayDeque<Stored> lane = lanes.get(priority);
        Stored message = lane.remove();
        if (lane.isEmpty()) {
            occupied &= ~(1 << priority);
        }
        return message;
    }

    /** Puts a message that was taken back at the front. */
    void putBack(Stored message) {
        laneFor(message).addFirst(message);
    }

    /** Lets a message whose key's turn it is wait until it is due. */
    void place(Stored message, Instant now) {
        if (message.due.isAfter(now)) {
            delay(message);
        } else {
            laneFor(message).addLast(message);
        }
    }

    /** Forgets a message that was taken, and passes its key's turn on. */
    void remove(Stored message, Instant now) {
        backlog--;
        Stored next = message.key == null ? null : gate.release(message.key);
        if (next != null) {
            place(next, now);
        }
    }

    /** Removes and returns the message with this token, if it is not due yet. */
    Optional<Stored> unschedule(String token, Instant now) {
        promote(now);
        Optional<Stored> found = delayed.stream()
                .filter(message -> !message.admitted && token.equals(message.token))
                .findAny();
        found.ifPresent(message -> {
            delayed.remove(message);
            backlog--;
        });
        return found;
    }

    /** Removes and returns the messages that no receiver holds, each key's in order. */
    List<Stored> drain(Instant now) {
        promote(now);
        List<Stored> all = new ArrayList<>();
        while (hasReady()) {
            all.add(take());
        }
        while (!delayed.isEmpty()) {
            all.add(delayed.remove());
        }
        List<Stored> behindTheirKeys = gate.drain();
        all.stream().filter(message -> message.admitted).forEach(message -> gate.release(message.key));
        all.addAll(behindTheirKeys);
        backlog -= all.size();
        return all;
    }

    SourceStatus status(Instant now) {
        promote(now);
        // Held messages count too, so that no age means that nothing is due or running.
        Duration oldestAge = Stream.concat(
                        lanes.stream().flatMap(ArrayDeque::stream),
                        receivers.stream().flatMap(MemoryReceiver::held))
                .map(message -> Duration.between(message.due, now))
                .max(Comparator.naturalOrder())
                .orElse(null);
        Duration idleFor = receivers.isEmpty() ? Duration.between(idleSince, now) : Duration.ZERO;
        return new SourceStatus(source, backlog, oldestAge, deadLetters.size(), idleFor);
    }

    void delete() {
        deleted = true;
        changed.signalAll();
    }

    private void admit(Stored message, Instant now) {
        message.admitted = true;
        if (gate.admit(message.key, message)) {
            place(message, now);
        }
    }

    private void delay(Stored message) {
        message.sequence = sequence++;
        delayed.add(message);
        if (delayed.size() == 1) {
            changed.signalAll();
        }
    }

    private ArrayDeque<Stored> laneFor(Stored message) {
        if (occupied == 0) {
            changed.signalAll();
        }
        int priority = message.envelope.priority();
        occupied |= 1 << priority;
        return lanes.get(priority);
    }
}

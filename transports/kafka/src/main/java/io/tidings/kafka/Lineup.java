package io.tidings.kafka;

import io.tidings.spi.KeyGate;
import java.util.ArrayDeque;
import java.util.List;
import java.util.PriorityQueue;
import java.util.stream.Stream;

/** The entries that wait to be handed out: for their key's turn, for their time, or only for a taker. Not thread-safe. */
final class Lineup {
    private record Timer(long due, Entry entry) {}

    private final KeyGate<Entry> gate = new KeyGate<>();
    private final PriorityQueue<Timer> timers = new PriorityQueue<>((a, b) -> Long.signum(a.due() - b.due()));

    /** Ready entries that have waited before. They go first, as the commit point waits for them. */
    private final ArrayDeque<Entry> returning = new ArrayDeque<>();

    private final ArrayDeque<Entry> fresh = new ArrayDeque<>();
    private long readyBytes;

    /** Takes an entry that was just read. */
    void admit(Entry entry) {
        if (gate.admit(entry.key, entry)) {
            schedule(entry, fresh);
        }
    }

    /** Takes back an entry that still has its key's turn. */
    void putBack(Entry entry) {
        schedule(entry, returning);
    }

    /** Ends an entry's turn. */
    void finish(Entry entry) {
        Entry next = entry.key == null ? null : gate.release(entry.key);
        if (next != null) {
            schedule(next, returning);
        }
    }

    /** Makes ready what is due, and returns the nanoseconds until more will be. */
    long advance(long now) {
        while (!timers.isEmpty() && timers.element().due() - now <= 0) {
            makeReady(timers.remove().entry(), returning);
        }
        return timers.isEmpty() ? Long.MAX_VALUE : timers.element().due() - now;
    }

    /** Removes the next ready entry, which keeps its key's turn. */
    Entry take() {
        Entry entry = returning.isEmpty() ? fresh.remove() : returning.remove();
        readyBytes -= entry.size;
        return entry;
    }

    int ready() {
        return returning.size() + fresh.size();
    }

    long readyBytes() {
        return readyBytes;
    }

    /** Removes the entries of one lane. */
    void withdraw(Lane lane) {
        gate.drain().stream().filter(entry -> entry.lane != lane).forEach(this::admit);
        List<Entry> withTurn = Stream.of(
                        returning.stream(), fresh.stream(), timers.stream().map(Timer::entry))
                .flatMap(entries -> entries)
                .filter(entry -> entry.lane == lane)
                .toList();
        returning.removeIf(entry -> entry.lane == lane);
        fresh.removeIf(entry -> entry.lane == lane);
        timers.removeIf(timer -> timer.entry().lane == lane);
        readyBytes = Stream.concat(returning.stream(), fresh.stream())
                .mapToLong(entry -> entry.size)
                .sum();
        withTurn.forEach(this::finish);
    }

    private void schedule(Entry entry, ArrayDeque<Entry> queue) {
        if (entry.note == null) {
            makeReady(entry, queue);
        } else {
            timers.add(new Timer(entry.note.due(), entry));
        }
    }

    private void makeReady(Entry entry, ArrayDeque<Entry> queue) {
        queue.add(entry);
        readyBytes += entry.size;
    }
}

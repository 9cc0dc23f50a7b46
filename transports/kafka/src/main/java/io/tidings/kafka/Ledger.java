package io.tidings.kafka;

import static java.util.Objects.requireNonNullElse;

import io.tidings.Address;
import io.tidings.spi.Delivery;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Where a receiver's threads meet: the poll loop adds records and commits, one thread takes, and others settle. It does
 * no I/O. Its monitor guards the lanes, the lineup and every entry, and is taken once for a batch.
 */
final class Ledger {
    private static final long COMMIT_INTERVAL = TimeUnit.MILLISECONDS.toNanos(100);
    private static final long COMMIT_PATIENCE = TimeUnit.SECONDS.toNanos(5);

    /**
     * How long a confirmed commit proves that the group still counts this node in. A node that was frozen or cut off
     * has to prove it again before it hands out what it has read ahead, which others may be running by now.
     */
    private static final long MEMBERSHIP_PROVEN = TimeUnit.SECONDS.toNanos(1);

    /** Checkpoints on their way to the broker. Once they are confirmed, so is every demand up to {@code demand}. */
    record Commit(long demand, Map<Lane, Checkpoint> checkpoints) {}

    private final Address.Source source;
    private final Runnable alertLoop;
    private final Lineup lineup = new Lineup();
    private final Lanes lanes;

    private Set<TopicPartition> fetching = Set.of();
    private long demanded;
    private long confirmed;
    private long lastCommit = System.nanoTime();
    private long provenUntil = lastCommit;
    private boolean underWay;
    private boolean woken;
    private @Nullable RuntimeException end;

    /** @param alertLoop makes the poll loop look at the ledger again soon */
    Ledger(Address.Source source, int window, Runnable alertLoop) {
        this.source = source;
        this.alertLoop = alertLoop;
        this.lanes = new Lanes(lineup, window);
    }

    /** Hands out what is ready, or nothing once the deadline has passed. Null means that the wait was cut short. */
    synchronized @Nullable List<Delivery> take(int maxMessages, long maxBytes, long deadline) {
        if (!awaitReady(deadline, () -> false)) {
            return null;
        }
        List<Delivery> deliveries = new ArrayList<>(Math.min(Math.max(0, maxMessages), lineup.ready()));
        boolean mustCommit = lineup.ready() > 0 && System.nanoTime() - provenUntil >= 0;
        for (long bytes = 0; deliveries.size() < maxMessages && bytes < maxBytes && lineup.ready() > 0; ) {
            Entry entry = lineup.take();
            Receipt receipt = new Receipt(entry);
            mustCommit |= entry.lane.hold(entry, receipt);
            bytes += entry.envelope.body().length;
            deliveries.add(new Delivery(source, entry.envelope, entry.count, receipt));
        }
        alertIfRoom();
        if (mustCommit && !awaitCommit()) {
            abandon(deliveries);
            return null;
        }
        return mustCommit ? deliveries.stream().filter(this::isCurrent).toList() : deliveries;
    }

    /** Waits until the loop has its partitions, and returns them; or none, if a message or anything else comes first. */
    synchronized Set<TopicPartition> awaitPartitions(long deadline) {
        return awaitReady(deadline, () -> underWay) && lineup.ready() == 0 ? Set.copyOf(fetching) : Set.of();
    }

    /** Waits until a message is ready, or the partitions that have room are read to these ends. */
    synchronized void awaitRead(Map<TopicPartition, Long> ends, long deadline) {
        awaitReady(
                deadline,
                () -> lanes.active().values().stream()
                        .allMatch(lane -> !fetching.contains(lane.partition)
                                || lane.next() >= ends.getOrDefault(lane.partition, 0L)));
    }

    synchronized void wakeUp() {
        woken = true;
        notifyAll();
    }

    synchronized boolean isCurrent(Delivery delivery) {
        Receipt receipt = Receipt.of(delivery);
        return receipt.entry.holder == receipt;
    }

    /** Like the other settling methods, returns the deliveries that were stale. */
    synchronized List<Delivery> complete(List<Delivery> deliveries) {
        return settle(deliveries, entry -> {
            entry.lane.settle(entry);
            lineup.finish(entry);
        });
    }

    synchronized List<Delivery> abandon(List<Delivery> deliveries) {
        return settle(deliveries, entry -> {
            entry.count--;
            entry.lane.release(entry);
            lanes.putBack(entry);
        });
    }

    synchronized List<Delivery> retryInPlace(Delivery delivery, Note note) {
        return settle(List.of(delivery), entry -> {
            entry.count = 0;
            entry.apply(note);
            entry.lane.release(entry);
            lanes.putBack(entry);
        });
    }

    /** Has all changes so far committed at once, and returns whether that was confirmed within a few seconds. */
    synchronized boolean awaitCommit() {
        long demand = ++demanded;
        long deadline = System.nanoTime() + COMMIT_PATIENCE;
        alertLoop.run();
        while (confirmed < demand && end == null && pause(deadline - System.nanoTime())) {
            // Woken for something else.
        }
        return confirmed >= demand;
    }

    /** Lets the poll loop read or rearrange the lanes. */
    synchronized <T> T withLanes(Function<Lanes, T> action) {
        T result = action.apply(lanes);
        if (!underWay || lineup.ready() > 0) {
            notifyAll();
        }
        return result;
    }

    /** Takes the records that were read from a partition, up to an offset. */
    synchronized void add(Lane lane, List<Entry> entries, long next) {
        for (Entry entry : entries) {
            if (lane.add(entry)) {
                lineup.admit(entry);
            }
        }
        lane.readUpTo(next);
        notifyAll();
    }

    /** The partitions to fetch from now on. The loop is alerted when there is room for more. */
    synchronized Set<TopicPartition> startFetching() {
        fetching = lanes.fetchable();
        if (!underWay) {
            underWay = true;
            notifyAll();
        }
        return fetching;
    }

    /** What to commit now, if anything. One commit is under way at a time. */
    synchronized @Nullable Commit nextCommit(String owner, boolean hurry) {
        long now = System.nanoTime();
        if (!hurry && demanded == confirmed && now - lastCommit < COMMIT_INTERVAL && !lanes.needMoreReach()) {
            return null;
        }
        Commit commit = new Commit(demanded, lanes.checkpoints(owner, now));
        if (commit.checkpoints().isEmpty()) {
            committed(commit, true);
            return null;
        }
        lastCommit = now;
        return commit;
    }

    synchronized void committed(Commit commit, boolean success) {
        if (success) {
            commit.checkpoints().forEach(lanes::confirm);
            provenUntil = commit.checkpoints().isEmpty() ? provenUntil : lastCommit + MEMBERSHIP_PROVEN;
            if (confirmed < commit.demand()) {
                confirmed = commit.demand();
                notifyAll();
            }
        } else {
            commit.checkpoints().keySet().forEach(Lane::retryCommit);
        }
    }

    /** Makes every receipt stale, and every further wait throw. */
    synchronized void end(RuntimeException cause) {
        end = requireNonNullElse(end, cause);
        lanes.dropAll();
        notifyAll();
    }

    private List<Delivery> settle(List<Delivery> deliveries, Consumer<Entry> outcome) {
        List<Delivery> stale = new ArrayList<>(0);
        int readyBefore = lineup.ready();
        boolean timed = false;
        for (Delivery delivery : deliveries) {
            Receipt receipt = Receipt.of(delivery);
            if (receipt.entry.holder == receipt) {
                outcome.accept(receipt.entry);
                timed |= receipt.entry.note != null || receipt.entry.key != null;
            } else {
                stale.add(delivery);
            }
        }
        if (timed || lineup.ready() > readyBefore) {
            notifyAll();
        }
        alertIfRoom();
        return stale;
    }

    private void alertIfRoom() {
        if (fetching.size() < lanes.active().size() && !fetching.containsAll(lanes.fetchable())) {
            alertLoop.run();
        }
    }

    /** Waits for a ready entry, a condition or the deadline, and returns false if it was cut short. */
    private boolean awaitReady(long deadline, BooleanSupplier otherwise) {
        while (true) {
            if (end != null) {
                throw end;
            }
            long now = System.nanoTime();
            long untilDue = lineup.advance(now);
            if (lineup.ready() > 0 || otherwise.getAsBoolean()) {
                return true;
            }
            if (woken || Thread.currentThread().isInterrupted()) {
                woken = false;
                return false;
            }
            if (!pause(Math.min(untilDue, deadline - now)) && deadline - now <= 0) {
                return true;
            }
        }
    }

    /** Returns false if there is no time to wait, or the thread was interrupted. */
    @SuppressWarnings("WaitNotInLoop") // its callers loop
    private boolean pause(long nanos) {
        try {
            TimeUnit.NANOSECONDS.timedWait(this, nanos);
            return nanos > 0;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}

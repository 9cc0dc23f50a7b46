package io.tidings.kafka;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;

/**
 * The lanes of one receiver: which to fetch, which to commit, and how they are let go. Guarded by its ledger.
 *
 * <p>A lane whose partition has gone to another node hands out nothing more, but stays until what it has handed out is
 * settled. Its last checkpoint then names no owner, which is what the other node waits for.
 */
final class Lanes {
    private static final int MAX_READY = 8_192;
    private static final long MAX_READY_BYTES = 8L << 20;
    private static final long MAX_WAITING_BYTES = 64L << 20;

    private final Lineup lineup;
    private final int window;
    private final Map<TopicPartition, Lane> active = new HashMap<>();

    /** With the time at which each stops waiting for its deliveries. */
    private final Map<Lane, Long> leaving = new HashMap<>();

    Lanes(Lineup lineup, int window) {
        this.lineup = lineup;
        this.window = window;
    }

    /** Adds a lane, and returns whether it has displaced another of its partition. */
    boolean open(Lane lane) {
        Lane before = active.put(lane.partition, lane);
        boolean displaced = before != null && before != lane;
        if (displaced) {
            drop(requireNonNull(before));
        }
        return displaced;
    }

    Map<TopicPartition, Lane> active() {
        return active;
    }

    boolean isLeaving(TopicPartition partition) {
        return leaving.keySet().stream().anyMatch(lane -> lane.partition.equals(partition));
    }

    /** Whether a commit is due, or may soon be. */
    boolean isBusy() {
        return !leaving.isEmpty()
                || lineup.ready() > 0
                || active.values().stream().anyMatch(lane -> lane.hasChanged() || lane.holdsAny());
    }

    boolean needMoreReach() {
        return active.values().stream().anyMatch(Lane::needsMoreReach);
    }

    /** Follows a new assignment. A lane that has made no claim is dropped either way, as another may have had it since. */
    void reassign(Set<TopicPartition> assigned, long leaveBy) {
        for (Lane lane : List.copyOf(active.values())) {
            if (!lane.isClaimed()) {
                drop(lane);
            } else if (!assigned.contains(lane.partition)) {
                active.remove(lane.partition);
                lineup.withdraw(lane);
                leaving.put(lane, leaveBy);
            }
        }
        leaving.replaceAll((lane, before) -> before - leaveBy < 0 ? before : leaveBy);
    }

    /** Has every lane leave at once, and returns whether all have gone. */
    boolean leaveAll(long now) {
        reassign(Set.of(), now);
        return leaving.isEmpty();
    }

    /** Forgets a lane with no last checkpoint. */
    void drop(Lane lane) {
        active.remove(lane.partition, lane);
        leaving.remove(lane);
        lineup.withdraw(lane);
        endDeliveries(lane);
    }

    void dropAll() {
        Stream.concat(active.values().stream(), leaving.keySet().stream())
                .toList()
                .forEach(this::drop);
    }

    /** Takes back an entry that is no longer held and not settled. */
    void putBack(Entry entry) {
        if (leaving.containsKey(entry.lane)) {
            lineup.finish(entry);
        } else {
            lineup.putBack(entry);
        }
    }

    /**
     * The partitions that have room. While there is work to hand out it is all or none, since a fetch of only idle
     * partitions waits at the broker and holds up the next.
     */
    Set<TopicPartition> fetchable() {
        if (lineup.ready() >= MAX_READY || lineup.readyBytes() >= MAX_READY_BYTES) {
            return Set.of();
        }
        Set<TopicPartition> withRoom = new HashSet<>();
        for (Lane lane : active.values()) {
            if (!lane.isFull(window, MAX_WAITING_BYTES / active.size())) {
                withRoom.add(lane.partition);
            }
        }
        return withRoom.size() < active.size() && lineup.ready() > 0 ? Set.of() : withRoom;
    }

    /** The checkpoints of the lanes that have changed, and the last ones of those that are done leaving. */
    Map<Lane, Checkpoint> checkpoints(String owner, long now) {
        Map<Lane, Checkpoint> checkpoints = new HashMap<>();
        active.values().stream()
                .filter(Lane::hasChanged)
                .forEach(lane -> checkpoints.put(lane, lane.checkpoint(owner)));
        leaving.forEach((lane, leaveBy) -> {
            if (!lane.holdsAny() || now - leaveBy >= 0) {
                endDeliveries(lane);
                checkpoints.put(lane, lane.checkpoint(null));
            } else if (lane.hasChanged()) {
                checkpoints.put(lane, lane.checkpoint(owner));
            }
        });
        return checkpoints;
    }

    void confirm(Lane lane, Checkpoint checkpoint) {
        lane.confirm(checkpoint);
        if (!lane.isClaimed()) {
            leaving.remove(lane);
        }
    }

    /** Makes a lane's receipts stale. Their deliveries stay counted. */
    private void endDeliveries(Lane lane) {
        for (Entry entry : lane.held()) {
            lane.release(entry);
            lineup.finish(entry);
        }
    }
}

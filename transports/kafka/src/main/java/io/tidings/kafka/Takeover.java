package io.tidings.kafka;

import io.tidings.Address;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Makes lanes for the partitions that a receiver is given, once their previous owners have let go or died. */
final class Takeover {
    private static final Logger LOG = System.getLogger(Takeover.class.getName());

    /** A live owner lets go by itself after the hand-over timeout. This covers one that never learnt of its own claim. */
    private static final Duration GRACE = Duration.ofSeconds(10);

    private final Broker broker;
    private final Address.Source source;
    private final IPositions positions;
    private final @Nullable Retries retries;
    private final Map<TopicPartition, Long> waitingSince = new HashMap<>();

    Takeover(Broker broker, Address.Source source, IPositions positions, @Nullable Retries retries) {
        this.broker = broker;
        this.source = source;
        this.positions = positions;
        this.retries = retries;
    }

    /** Returns lanes for those of the partitions that are free. */
    List<Lane> claim(Set<TopicPartition> wanted, String memberId, Ledger ledger) {
        // In this order, because an owner commits for the last time before it leaves the group.
        Set<String> members = positions.members();
        Map<TopicPartition, Checkpoint> checkpoints = positions.read();
        waitingSince.keySet().retainAll(wanted);
        List<TopicPartition> free = wanted.stream()
                .filter(partition -> {
                    String owner = checkpoints
                            .getOrDefault(partition, Checkpoint.at(0))
                            .owner();
                    return owner == null
                            || owner.equals(memberId)
                            || !members.contains(owner)
                            || hasWaitedEnough(partition);
                })
                .toList();
        Map<TopicPartition, Long> starts = broker.cluster().starts(free);
        Map<TopicPartition, Long> ends = broker.cluster().ends(free);
        List<Lane> lanes = new ArrayList<>();
        for (TopicPartition partition : free) {
            waitingSince.remove(partition);
            Checkpoint checkpoint = checkpoints.get(partition);
            if (checkpoint == null) {
                checkpoint = earliest(partition, starts.getOrDefault(partition, 0L));
            }
            Map<Long, Note> notes = retries == null ? Map.of() : retries.notesOn(partition, checkpoint);
            if (checkpoint.owner() != null) {
                LOG.log(
                        Level.INFO,
                        "The last consumer of " + partition + " vanished. What it had not settled is delivered again.");
                checkpoint = checkpoint.afterCrash(ends.getOrDefault(partition, 0L), notes.keySet());
            }
            lanes.add(lane(ledger, partition, checkpoint, notes));
        }
        return lanes;
    }

    /** Reports that a lane's next offset is not in its partition, and returns the lane that goes on from the earliest. */
    Lane recover(Lane lane, long position) {
        long start = broker.cluster().starts(List.of(lane.partition)).getOrDefault(lane.partition, 0L);
        if (position < start) {
            LOG.log(
                    Level.ERROR,
                    (start - position) + " message(s) of " + source + " are LOST: Kafka removed offsets " + position
                            + " to " + (start - 1) + " of " + lane.partition
                            + " before they were read. Raise the topic's retention, or keep its consumers running.");
            lane.ledger.add(lane, List.of(), start);
            return lane;
        }
        LOG.log(
                Level.ERROR,
                "Offset " + position + " of " + lane.partition
                        + " is gone, as the log was cut short or made anew. Messages of " + source
                        + " may be lost. It is read again from its earliest record.");
        return lane(lane.ledger, lane.partition, Checkpoint.at(start), Map.of());
    }

    private Checkpoint earliest(TopicPartition partition, long start) {
        if (start > 0) {
            LOG.log(
                    Level.WARNING,
                    "The " + source + " has no committed offset for " + partition
                            + ", and starts at the earliest record. Kafka has removed " + start
                            + " before that one; if they were never read, they are lost.");
        }
        return Checkpoint.at(start);
    }

    private Lane lane(Ledger ledger, TopicPartition partition, Checkpoint checkpoint, Map<Long, Note> notes) {
        // A retry may be a suspect that runs alone and is charged for each crash, so its count is never guessed.
        int reach = retries != null && retries.owns(partition)
                ? 0
                : broker.settings().window();
        return new Lane(ledger, partition, checkpoint, notes, reach);
    }

    private boolean hasWaitedEnough(TopicPartition partition) {
        long since = waitingSince.computeIfAbsent(partition, first -> System.nanoTime());
        return Duration.ofNanos(System.nanoTime() - since)
                        .compareTo(broker.settings().handoverTimeout().plus(GRACE))
                > 0;
    }
}

package io.tidings.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidings.spi.Delivery;
import io.tidings.spi.Envelope;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Drives a ledger at random, as the poll loop and the core would, with lost commits, crashes and orderly stops. */
class CommitPointTest {
    private static final TopicPartition PARTITION = new TopicPartition("log", 0);
    private static final int WINDOW = 16;
    private static final int FETCH = 4;

    /** The log, with gaps between its offsets. */
    private final TreeMap<Long, Envelope> log = new TreeMap<>();

    private final Set<Long> settled = new HashSet<>();
    private final Set<Long> neverAgain = new HashSet<>();
    private final Set<Long> settledThisLife = new HashSet<>();
    private final Map<Long, Integer> countAtCrash = new HashMap<>();
    private final List<Delivery> held = new ArrayList<>();
    private Random random;
    private OffsetAndMetadata stored = new OffsetAndMetadata(0);
    private Ledger ledger;
    private Lane lane;
    private boolean takerWaits;
    private int commitsDemanded;

    static IntStream seeds() {
        return IntStream.range(0, 60);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void noCommitPassesAnUnsettledRecordAndKeysKeepTheirOrder(int seed) {
        random = new Random(seed);
        for (long offset = 0; log.size() < 150; offset += random.nextInt(10) == 0 ? 1 + random.nextInt(40) : 1) {
            log.put(
                    offset,
                    random.nextBoolean()
                            ? Node.keyed("k" + random.nextInt(5), "" + offset)
                            : Node.message("" + offset));
        }
        takeOver();
        for (int step = 0; stored.offset() <= log.lastKey(); step++) {
            assertThat(step).as("steps without reaching the end").isLessThan(100_000);
            int dice = random.nextInt(100);
            if (dice < 20) {
                fetch();
            } else if (dice < 45) {
                take();
            } else if (dice < 88) {
                settleOne(dice < 83);
            } else if (dice < 98) {
                commit(random.nextInt(4) > 0);
            } else {
                restart(dice == 98);
            }
        }
        assertThat(settled).isEqualTo(log.keySet());
    }

    @Test
    void aNodeThatHasNotHeardFromItsGroupLatelyCommitsBeforeItHandsOutMore() {
        random = new Random(0);
        log.put(0L, Node.message("0"));
        takeOver();
        fetch();

        // The first hand-out claims the partition. After that, only the passing of time calls for a commit.
        Site.eventually().until(() -> {
            take();
            settleOne(false);
            return commitsDemanded > 1;
        });
    }

    private void takeOver() {
        Checkpoint found = Checkpoint.decode(stored);
        // The loop's part: a taker that needs a commit gets it at once.
        ledger = new Ledger(Site.QUEUE, WINDOW, () -> {
            if (takerWaits) {
                commitsDemanded++;
                commit(true);
            }
        });
        lane = new Lane(
                ledger,
                PARTITION,
                found.owner() == null ? found : found.afterCrash(log.lastKey() + 1, Set.of()),
                Map.of(),
                WINDOW);
        ledger.withLanes(lanes -> lanes.open(lane));
        settledThisLife.clear();
        held.clear();
    }

    private void fetch() {
        List<Entry> entries = log.tailMap(lane.next()).entrySet().stream()
                .limit(FETCH)
                .map(record -> new Entry(lane, record.getKey(), 0, 1, record.getValue()))
                .toList();
        if (!entries.isEmpty() && ledger.startFetching().contains(PARTITION)) {
            ledger.add(lane, entries, entries.getLast().offset + 1);
        }
    }

    private void take() {
        takerWaits = true;
        List<Delivery> deliveries = ledger.take(1 + random.nextInt(5), Long.MAX_VALUE, System.nanoTime());
        takerWaits = false;
        for (Delivery delivery : deliveries) {
            long offset = offset(delivery);
            String key = delivery.envelope().partitionKey();
            assertThat(neverAgain.contains(offset) || settledThisLife.contains(offset))
                    .as("%d came again", offset)
                    .isFalse();
            assertThat(delivery.count()).isGreaterThan(countAtCrash.getOrDefault(offset, 0));
            assertThat(log.subMap(Math.min(oldestUnsettled(), offset), offset).size())
                    .isLessThan(WINDOW + FETCH);
            if (key != null) {
                assertThat(held).noneMatch(other -> key.equals(other.envelope().partitionKey()));
                log.headMap(offset)
                        .forEach((earlier, envelope) -> assertThat(
                                        settled.contains(earlier) || !key.equals(envelope.partitionKey()))
                                .as("%d overtook %d", offset, earlier)
                                .isTrue());
            }
            held.add(delivery);
        }
    }

    private void settleOne(boolean complete) {
        if (!held.isEmpty()) {
            List<Delivery> one = List.of(held.remove(random.nextInt(held.size())));
            assertThat(complete ? ledger.complete(one) : ledger.abandon(one)).isEmpty();
            assertThat(ledger.complete(one)).isEqualTo(one);
            if (complete) {
                settled.add(offset(one.get(0)));
                settledThisLife.add(offset(one.get(0)));
            }
        }
    }

    /** A commit that is reported as failed may have been stored all the same. */
    private void commit(boolean confirmed) {
        Ledger.Commit commit = ledger.nextCommit("member", true);
        if (commit != null) {
            if (confirmed || random.nextBoolean()) {
                stored = commit.checkpoints().get(lane).encode();
                neverAgain.addAll(settledThisLife);
                assertThat(stored.offset()).isLessThanOrEqualTo(oldestUnsettled());
            }
            ledger.committed(commit, confirmed);
        }
    }

    private void restart(boolean orderly) {
        held.forEach(delivery -> countAtCrash.put(offset(delivery), delivery.count()));
        if (orderly) {
            while (!ledger.withLanes(lanes -> lanes.leaveAll(System.nanoTime()))) {
                commit(random.nextBoolean());
            }
            neverAgain.addAll(settledThisLife);
        }
        takeOver();
    }

    private long oldestUnsettled() {
        return log.keySet().stream()
                .filter(offset -> !settled.contains(offset))
                .findFirst()
                .orElse(Long.MAX_VALUE);
    }

    private static long offset(Delivery delivery) {
        return Long.parseLong(delivery.envelope().id());
    }
}

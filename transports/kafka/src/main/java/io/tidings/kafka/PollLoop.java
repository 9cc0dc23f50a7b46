package io.tidings.kafka;

import io.tidings.Address;
import io.tidings.MessagingException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.WakeupException;
import org.jspecify.annotations.Nullable;

/**
 * The one thread that uses a receiver's consumer. It never waits for a handler or for a call to receive, so the
 * consumer stays in its group however slow they are; when the ledger is full it polls with its partitions paused.
 */
final class PollLoop implements Runnable {
    private static final Logger LOG = System.getLogger(PollLoop.class.getName());
    private static final Duration BUSY_POLL = Duration.ofMillis(50);
    private static final Duration IDLE_POLL = Duration.ofSeconds(1);
    private static final long CLAIM_INTERVAL = TimeUnit.MILLISECONDS.toNanos(100);
    private static final long LAST_COMMIT = TimeUnit.SECONDS.toNanos(10);
    private static final Duration LEAVING = Duration.ofSeconds(3);

    private final Address.Source source;
    private final IPositions positions;
    private final @Nullable Retries retries;
    private final long handoverTimeout;
    private final KafkaConsumer<byte[], byte[]> consumer;
    private final Ledger ledger;
    private final Assignment assignment;
    private final Takeover takeover;
    private final Watch watch;

    /** Taken by whoever will close the consumer: the loop, or {@link #stop} if the container never ran the thread. */
    private final AtomicBoolean begun = new AtomicBoolean();

    private final CountDownLatch ended = new CountDownLatch(1);
    private volatile boolean stopping;

    private final Set<TopicPartition> unclaimed = new HashSet<>();
    private Set<TopicPartition> resumed = Set.of();
    private long nextClaim;
    private boolean committing;
    private boolean hurry;
    private @Nullable Exception refusal;

    PollLoop(Broker broker, Address.Source source, IPositions positions, @Nullable Retries retries) {
        this.source = source;
        this.positions = positions;
        this.retries = retries;
        this.handoverTimeout = broker.settings().handoverTimeout().toNanos();
        this.consumer = broker.clients().consumer(positions.group());
        this.ledger = new Ledger(source, broker.settings().window(), consumer::wakeup);
        this.assignment = new Assignment(consumer);
        this.takeover = new Takeover(broker, source, positions, retries);
        this.watch = new Watch(broker.cluster(), source, positions.topics());
    }

    Ledger ledger() {
        return ledger;
    }

    @Override
    public void run() {
        if (!begun.compareAndSet(false, true)) {
            return;
        }
        try {
            positions.join(consumer, assignment);
            while (!stopping) {
                watch.check();
                arrange();
                commit();
                poll();
            }
            letGo();
        } catch (RuntimeException | Error e) {
            ledger.end(watch.explain(e));
        } finally {
            finish();
        }
    }

    /** Has the loop commit what is settled and leave the group, without waiting for that. */
    void stop() {
        stopping = true;
        if (begun.compareAndSet(false, true)) {
            finish();
        } else {
            consumer.wakeup();
        }
    }

    /** Returns false if the loop is still waiting for the broker when its time is up. */
    boolean awaitEnd() throws InterruptedException {
        return ended.await(LAST_COMMIT + LEAVING.toNanos(), TimeUnit.NANOSECONDS);
    }

    /** Brings the lanes into line with the assignment. Which of them have made a claim is known only between commits. */
    private void arrange() {
        if (!committing && assignment.takeNews()) {
            Map<TopicPartition, Lane> kept = ledger.withLanes(lanes -> {
                lanes.reassign(assignment.partitions(), System.nanoTime() + handoverTimeout);
                return Map.copyOf(lanes.active());
            });
            kept.values().forEach(lane -> consumer.seek(lane.partition, lane.next()));
            unclaimed.clear();
            assignment.partitions().stream()
                    .filter(partition -> !kept.containsKey(partition))
                    .forEach(unclaimed::add);
            resumed = Set.of();
            nextClaim = System.nanoTime();
            hurry = true;
        }
        if (assignment.isSteady()) {
            if (!unclaimed.isEmpty() && System.nanoTime() - nextClaim >= 0) {
                Set<TopicPartition> wanted = new HashSet<>(unclaimed);
                ledger.withLanes(lanes -> wanted.removeIf(lanes::isLeaving));
                takeover.claim(wanted, positions.memberId(consumer), ledger).forEach(this::open);
                nextClaim = System.nanoTime() + CLAIM_INTERVAL;
            }
            resumeOnly(ledger.startFetching());
        }
    }

    private void open(Lane lane) {
        ledger.withLanes(lanes -> lanes.open(lane));
        unclaimed.remove(lane.partition);
        consumer.seek(lane.partition, lane.next());
    }

    private void resumeOnly(Set<TopicPartition> partitions) {
        if (!partitions.equals(resumed)) {
            consumer.pause(resumed);
            consumer.resume(partitions);
            resumed = partitions;
        }
    }

    private void commit() {
        if (refusal != null) {
            throw Failures.of("commit the offsets of " + source, refusal);
        }
        if (assignment.isLost()) {
            throw new MessagingException("Kafka has put this consumer of " + source
                    + " out of its group, after a pause or a lost connection.");
        }
        Ledger.Commit commit =
                committing || !assignment.isSteady() ? null : ledger.nextCommit(positions.memberId(consumer), hurry);
        if (commit != null) {
            Map<TopicPartition, Checkpoint> checkpoints = new HashMap<>();
            commit.checkpoints().forEach((lane, checkpoint) -> checkpoints.put(lane.partition, checkpoint));
            committing = true;
            hurry = false;
            positions.commit(consumer, checkpoints, (offsets, failure) -> committed(commit, failure));
        }
    }

    private void committed(Ledger.Commit commit, @Nullable Exception failure) {
        committing = false;
        ledger.committed(commit, failure == null);
        if (failure == null) {
            consumer.wakeup(); // more may be waiting to be committed
        } else if (!(failure instanceof RetriableException
                || failure instanceof RebalanceInProgressException
                || failure instanceof CommitFailedException)) {
            refusal = failure;
        }
    }

    private void poll() {
        boolean busy = committing || !unclaimed.isEmpty() || ledger.withLanes(Lanes::isBusy);
        try {
            ConsumerRecords<byte[], byte[]> records = consumer.poll(busy ? BUSY_POLL : IDLE_POLL);
            records.nextOffsets()
                    .forEach((partition, next) -> read(partition, records.records(partition), next.offset()));
        } catch (WakeupException alerted) {
            // The ledger or the group has news.
        } catch (OffsetOutOfRangeException e) {
            e.offsetOutOfRangePartitions().forEach((partition, position) -> {
                Lane lane = lane(partition);
                if (lane != null) {
                    open(takeover.recover(lane, position));
                }
            });
        }
    }

    private void read(TopicPartition partition, List<ConsumerRecord<byte[], byte[]>> records, long next) {
        Lane lane = lane(partition);
        if (lane == null) {
            return;
        }
        Retries retried = retries != null && retries.owns(partition) ? retries : null;
        List<Entry> entries = new ArrayList<>(records.size());
        for (ConsumerRecord<byte[], byte[]> record : records) {
            Entry entry = new Entry(
                    lane, record.offset(), record.timestamp(), Records.heapSize(record), Records.toEnvelope(record));
            if (retried == null || retried.accept(entry)) {
                entries.add(entry);
            }
        }
        ledger.add(lane, entries, next);
    }

    private @Nullable Lane lane(TopicPartition partition) {
        return ledger.withLanes(lanes -> Optional.ofNullable(lanes.active().get(partition)))
                .orElse(null);
    }

    /** Commits for the last time. That takes polling, as a rebalance may have to finish first. */
    private void letGo() {
        long deadline = System.nanoTime() + LAST_COMMIT;
        consumer.pause(consumer.assignment());
        while (System.nanoTime() - deadline < 0) {
            if (!committing) {
                var _ = assignment.takeNews();
                if (ledger.withLanes(lanes -> lanes.leaveAll(System.nanoTime()))) {
                    return;
                }
            }
            hurry = true;
            commit();
            poll();
        }
        LOG.log(
                Level.WARNING,
                "Kafka did not take the last commit of " + source + ". Some handled messages may come again.");
    }

    private void finish() {
        ledger.end(new MessagingException("The receiver of " + source + " is closed."));
        try {
            consumer.close(CloseOptions.timeout(LEAVING));
        } catch (KafkaException e) {
            LOG.log(Level.DEBUG, "The consumer did not close in good order.", e);
        } finally {
            ended.countDown();
        }
    }
}

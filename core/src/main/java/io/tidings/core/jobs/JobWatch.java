package io.tidings.core.jobs;

import io.tidings.core.host.Deadline;
import io.tidings.core.host.SafeText;
import io.tidings.core.host.Signal;
import io.tidings.jobs.JobStatus;
import io.tidings.spi.IJobRuntimeStore;
import io.tidings.spi.Settings;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The one thread that polls the store for all job types. It wakes the queues whose jobs are due, fires schedules, takes
 * back the jobs of crashed nodes and expires finished ones. Every node does all of this, so none leads.
 */
final class JobWatch {
    private static final Logger LOG = System.getLogger(JobWatch.class.getName());
    private static final Duration CONNECTION_CHECK = Duration.ofMillis(100);
    private static final Duration SHORTEST_PAUSE = Duration.ofMillis(50);
    private static final Duration TIDY_EVERY = Duration.ofMinutes(1);

    private final Store store;
    private final RunningJobs running;
    private final Map<JobStatus, Duration> retention;
    private final Signal changed = new Signal();
    private volatile boolean wanted;
    private volatile boolean stopping;
    private volatile @Nullable String problem;

    // Used by the watching thread alone.
    private Deadline nextReclaim = Deadline.after(Duration.ZERO);
    private Instant nextTidy = Instant.MIN;

    /** What the watch serves. */
    record Charges(List<JobQueue> queues, Timetable timetable, BooleanSupplier holdsJobs, BooleanSupplier takesJobs) {}

    JobWatch(Store store, RunningJobs running, Settings settings) {
        this.store = store;
        this.running = running;
        Duration usual = settings.positiveDuration("jobs.retention").orElse(Duration.ofDays(7));
        Duration failed = settings.positiveDuration("jobs.failed-retention")
                .orElse(Collections.max(List.of(usual, Duration.ofDays(30))));
        this.retention = Map.of(JobStatus.SUCCEEDED, usual, JobStatus.CANCELLED, usual, JobStatus.FAILED, failed);
    }

    void lookSoon() {
        if (!wanted) {
            wanted = true;
            changed.raise();
        }
    }

    void stop() {
        stopping = true;
        changed.raise();
    }

    /** Why the last look failed, or null if it did not. */
    @Nullable
    String problem() {
        return problem;
    }

    void run(Charges charges) {
        Duration interval = store.direct().pollingInterval();
        Duration pause = Collections.min(List.of(SHORTEST_PAUSE, interval.dividedBy(20)));
        while (!stopping && !Thread.currentThread().isInterrupted()) {
            wanted = false;
            Deadline earliest = Deadline.after(pause);
            Deadline next = Deadline.after(interval);
            try {
                if (store.connection().connector().isConnected()) {
                    next = store.call(jobs -> look(jobs, charges, interval));
                    problem = null;
                } else {
                    next = Deadline.after(CONNECTION_CHECK);
                }
            } catch (RuntimeException | Error e) {
                LOG.log(
                        problem == null && !stopping ? Level.WARNING : Level.DEBUG,
                        "Looking for due jobs and schedules failed, and is tried again every " + interval.toMillis()
                                + " ms.",
                        e);
                problem = SafeText.describe(e);
            }
            changed.await(() -> stopping, earliest);
            changed.await(() -> stopping || wanted, next);
        }
    }

    /** Returns when to look again. */
    private Deadline look(IJobRuntimeStore jobs, Charges charges, Duration interval) {
        if (charges.holdsJobs().getAsBoolean()) {
            running.exchange(jobs);
        }
        if (!charges.takesJobs().getAsBoolean()) {
            return Deadline.after(interval);
        }
        if (nextReclaim.hasPassed()) {
            nextReclaim = Deadline.after(interval);
            jobs.reclaim(namesOf(charges.queues()));
        }
        charges.timetable().declareOnce();
        Instant now = jobs.now();
        long readAt = System.nanoTime();
        Instant nextJob = ringDue(jobs, charges.queues(), now, now.plus(interval));
        Instant next = charges.timetable().fire(now, nextJob);
        if (!now.isBefore(nextTidy)) {
            nextTidy = now.plus(TIDY_EVERY);
            charges.timetable().restoreDeclared();
            expire(jobs, now);
        }
        return new Deadline(readAt + Duration.between(now, next).toNanos());
    }

    /** Returns when the next job is due, or else the horizon. A queue that is busy anyway costs no query. */
    private static Instant ringDue(IJobRuntimeStore jobs, List<JobQueue> queues, Instant now, Instant horizon) {
        List<JobQueue> drained = queues.stream().filter(JobQueue::needsWatching).toList();
        Map<String, Instant> due = drained.isEmpty() ? Map.of() : jobs.nextDue(namesOf(drained), horizon);
        Instant earliest = horizon;
        for (JobQueue queue : drained) {
            Instant first = due.getOrDefault(queue.address().name(), horizon);
            if (!first.isAfter(now)) {
                queue.ring();
            } else if (first.isBefore(earliest)) {
                earliest = first;
            }
        }
        return earliest;
    }

    /** Deletes one portion at each look, so that a large number cannot hold up the other duties. */
    private void expire(IJobRuntimeStore jobs, Instant now) {
        retention.forEach((status, kept) -> {
            if (jobs.expire(status, now.minus(kept))) {
                nextTidy = now;
                lookSoon();
            }
        });
    }

    private static Set<String> namesOf(List<JobQueue> queues) {
        return queues.stream().map(queue -> queue.address().name()).collect(Collectors.toSet());
    }
}

package io.tidings.memory;

import static java.util.Objects.requireNonNull;

import io.tidings.jobs.JobStatus;
import io.tidings.spi.NewJob;
import io.tidings.spi.StoredSchedule;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;

/** The jobs and schedules of one service, indexed by status. Its monitor guards it all; callers hold that. */
final class JobTable {
    /** However short the retention, a fast worker could fill the heap within it. */
    private static final int MAX_FINISHED = 100_000;

    private static final Comparator<MemoryJob> BY_DUE_TIME =
            Comparator.<MemoryJob, Instant>comparing(job -> job.dueAt).thenComparingLong(job -> job.sequence);

    /** Oldest first. */
    final Map<String, MemoryJob> jobs = new LinkedHashMap<>();

    final Set<MemoryJob> running = new HashSet<>();
    final Map<String, StoredSchedule> schedules = new HashMap<>();

    private final Map<String, NavigableSet<MemoryJob>> queued = new HashMap<>();
    private final Set<MemoryJob> finished = new LinkedHashSet<>();
    private final Map<String, List<Runnable>> listeners = new HashMap<>();
    private long sequence;

    long nextNumber() {
        return ++sequence;
    }

    NavigableSet<MemoryJob> queued(String type) {
        return queued.computeIfAbsent(type, unused -> new TreeSet<>(BY_DUE_TIME));
    }

    List<Runnable> listeners(String type) {
        return listeners.computeIfAbsent(type, unused -> new ArrayList<>());
    }

    /** Returns false if the id is taken. */
    boolean add(NewJob submitted, Instant now) {
        MemoryJob job = new MemoryJob(submitted, nextNumber(), now);
        boolean added = jobs.putIfAbsent(submitted.id(), job) == null;
        if (added) {
            enqueue(job);
        }
        return added;
    }

    /** Gives a job another status and due time. One that was asked to stop is cancelled instead of being queued. */
    void move(MemoryJob job, JobStatus wanted, Instant dueAt, Instant now) {
        indexOf(job).remove(job);
        job.status = wanted == JobStatus.QUEUED && job.cancelRequested ? JobStatus.CANCELLED : wanted;
        job.dueAt = dueAt;
        job.finishedAt = job.status.isFinished() ? now : null;
        job.pinned = false;
        if (job.status == JobStatus.QUEUED) {
            enqueue(job);
        } else {
            indexOf(job).add(job);
        }
        if (finished.size() > MAX_FINISHED) {
            MemoryJob oldest = finished.iterator().next();
            finished.remove(oldest);
            jobs.remove(oldest.submitted.id());
        }
    }

    void expire(JobStatus status, Instant before) {
        finished.removeIf(job -> job.status == status
                && requireNonNull(job.finishedAt).isBefore(before)
                && jobs.remove(job.submitted.id(), job));
    }

    private void enqueue(MemoryJob job) {
        NavigableSet<MemoryJob> queue = queued(job.submitted.type());
        queue.add(job);
        if (queue.first().equals(job)) {
            listeners(job.submitted.type()).forEach(Runnable::run);
        }
    }

    private Set<MemoryJob> indexOf(MemoryJob job) {
        return switch (job.status) {
            case QUEUED -> queued(job.submitted.type());
            case RUNNING -> running;
            case SUCCEEDED, FAILED, CANCELLED -> finished;
        };
    }
}

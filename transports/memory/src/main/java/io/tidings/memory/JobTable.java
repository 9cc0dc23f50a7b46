package io.tidings.memory;

import static java.util.Objects.requireNonNull;

import io.tidings.jobs.JobProgress;
import io.tidings.jobs.JobQuery;
import io.tidings.jobs.JobStatus;
import io.tidings.spi.JobClaim;
import io.tidings.spi.JobOutcome;
import io.tidings.spi.NewJob;
import java.time.Duration;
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
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The jobs of one service, indexed by status, and every change of status. Its monitor guards it all; callers hold that.
 * The methods that take claims return those that were stale.
 */
final class JobTable {
    /** However short the retention, a fast worker could fill the heap within it. */
    private static final int MAX_FINISHED = 100_000;

    private static final Comparator<MemoryJob> BY_DUE_TIME =
            Comparator.<MemoryJob, Instant>comparing(job -> job.dueAt).thenComparingLong(job -> job.sequence);

    final ScheduleTable schedules = new ScheduleTable();

    /** Oldest first. */
    private final Map<String, MemoryJob> jobs = new LinkedHashMap<>();

    private final Map<String, NavigableSet<MemoryJob>> queued = new HashMap<>();
    private final Set<MemoryJob> running = new HashSet<>();
    private final Set<MemoryJob> finished = new LinkedHashSet<>();
    private final Map<String, List<Runnable>> listeners = new HashMap<>();
    private long sequence;

    List<Runnable> listeners(String type) {
        return listeners.computeIfAbsent(type, _ -> new ArrayList<>());
    }

    /** Returns false if the id is taken. */
    boolean add(NewJob submitted, Instant now) {
        MemoryJob job = new MemoryJob(submitted, ++sequence, now);
        boolean added = jobs.putIfAbsent(submitted.id(), job) == null;
        if (added) {
            enqueue(job);
        }
        return added;
    }

    Optional<MemoryJob> find(String id) {
        return Optional.ofNullable(jobs.get(id));
    }

    /** Oldest first. */
    Stream<MemoryJob> matching(JobQuery query) {
        return jobs.values().stream().filter(job -> job.matches(query));
    }

    Optional<MemoryJob> firstQueued(String type) {
        return queued(type).stream().findFirst();
    }

    Stream<MemoryJob> running() {
        return running.stream();
    }

    /** @param leaseEnd by {@link System#nanoTime} */
    List<JobClaim> claim(String type, int maxJobs, long maxCharacters, Instant now, long leaseEnd) {
        NavigableSet<MemoryJob> queue = queued(type);
        List<JobClaim> claims = new ArrayList<>();
        long room = maxCharacters;
        while (claims.size() < maxJobs
                && room > 0
                && !queue.isEmpty()
                && !queue.first().dueAt.isAfter(now)) {
            MemoryJob job = queue.first();
            move(job, JobStatus.RUNNING, job.dueAt, now);
            job.token = ++sequence;
            job.claims++;
            job.startedAt = now;
            job.leaseEnd = leaseEnd;
            claims.add(job.claim());
            room -= job.submitted.arguments().length();
        }
        return claims;
    }

    /** Acts on the job of each claim that is good. */
    List<JobClaim> ifHeld(List<JobClaim> claims, Consumer<MemoryJob> action) {
        return ifHeld(claims, claim -> claim, (claim, job) -> action.accept(job));
    }

    List<JobClaim> settle(List<JobOutcome> outcomes, Instant now) {
        return ifHeld(outcomes, JobOutcome::claim, (outcome, job) -> settle(job, outcome, now));
    }

    List<JobClaim> release(List<JobClaim> claims, Instant now) {
        return ifHeld(claims, job -> {
            if (!job.pinned) {
                job.claims--;
                move(job, JobStatus.QUEUED, job.dueAt, now);
            }
        });
    }

    void reclaim(Set<String> types, Instant now) {
        long time = System.nanoTime();
        running()
                .filter(job -> job.leaseEnd - time < 0 && !job.pinned && types.contains(job.submitted.type()))
                .toList()
                .forEach(job -> move(job, JobStatus.QUEUED, job.dueAt, now));
    }

    boolean cancel(String id, Instant now) {
        MemoryJob job = jobs.get(id);
        if (job == null || job.status.isFinished()) {
            return false;
        }
        job.cancelRequested = true;
        if (job.status == JobStatus.QUEUED) {
            move(job, JobStatus.CANCELLED, job.dueAt, now);
        }
        return true;
    }

    boolean retry(String id, Instant now) {
        MemoryJob job = jobs.get(id);
        if (job == null || !job.status.isFinished() || job.status == JobStatus.SUCCEEDED) {
            return false;
        }
        job.cancelRequested = false;
        settle(
                job,
                new JobOutcome(job.claim(), JobStatus.QUEUED, Duration.ZERO, 0, false, JobProgress.NONE, null),
                now);
        return true;
    }

    void expire(JobStatus status, Instant before) {
        finished.removeIf(job -> job.status == status
                && requireNonNull(job.finishedAt).isBefore(before)
                && jobs.remove(job.submitted.id(), job));
    }

    private <T> List<JobClaim> ifHeld(List<T> items, Function<T, JobClaim> claimOf, BiConsumer<T, MemoryJob> action) {
        List<JobClaim> stale = new ArrayList<>();
        for (T item : items) {
            JobClaim claim = claimOf.apply(item);
            MemoryJob job = jobs.get(claim.id());
            if (job != null && job.status == JobStatus.RUNNING && job.token == claim.token()) {
                action.accept(item, job);
            } else {
                stale.add(claim);
            }
        }
        return stale;
    }

    private void settle(MemoryJob job, JobOutcome outcome, Instant now) {
        job.claims = 0;
        job.failedAttempts = outcome.failedAttempts();
        job.isolated = outcome.isolated();
        job.progress = outcome.progress();
        job.failure = outcome.failure() == null ? job.failure : outcome.failure();
        move(job, outcome.status(), outcome.status().isFinished() ? job.dueAt : now.plus(outcome.delay()), now);
    }

    /** Gives a job another status and due time. One that was asked to stop is cancelled instead of being queued. */
    private void move(MemoryJob job, JobStatus wanted, Instant dueAt, Instant now) {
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

    private NavigableSet<MemoryJob> queued(String type) {
        return queued.computeIfAbsent(type, _ -> new TreeSet<>(BY_DUE_TIME));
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

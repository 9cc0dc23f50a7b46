package io.tidings.memory;

import io.tidings.jobs.JobProgress;
import io.tidings.jobs.JobQuery;
import io.tidings.jobs.JobState;
import io.tidings.jobs.JobStatus;
import io.tidings.spi.JobClaim;
import io.tidings.spi.NewJob;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One job. Guarded by the lock of its {@link JobTable}. */
final class MemoryJob {
    final NewJob submitted;
    final long sequence;
    final Instant createdAt;
    final Instant scheduledFor;
    JobStatus status = JobStatus.QUEUED;
    Instant dueAt;

    @Nullable
    Instant startedAt;

    @Nullable
    Instant finishedAt;

    int failedAttempts;
    int claims;
    boolean isolated;
    boolean cancelRequested;
    JobProgress progress = JobProgress.NONE;

    @Nullable
    String failure;

    long token;

    /** By {@link System#nanoTime}, so that a test which moves the clock takes no job from its worker. */
    long leaseEnd;

    /** Whether an open transaction has settled it. Until that ends, nothing can take the job away. */
    boolean pinned;

    MemoryJob(NewJob submitted, long sequence, Instant now) {
        this.submitted = submitted;
        this.sequence = sequence;
        this.createdAt = now;
        this.scheduledFor = submitted.dueAt(now);
        this.dueAt = scheduledFor;
    }

    boolean matches(JobQuery query) {
        return (query.status() == null || query.status() == status)
                && (query.type() == null || query.type().equals(submitted.type()))
                && (query.schedule() == null || query.schedule().equals(submitted.schedule()));
    }

    JobClaim claim() {
        return new JobClaim(
                submitted.id(), token, submitted.arguments(), scheduledFor, failedAttempts, claims, isolated);
    }

    JobState state() {
        return new JobState(
                submitted.id(),
                submitted.type(),
                status,
                submitted.arguments(),
                submitted.schedule(),
                createdAt,
                dueAt,
                startedAt,
                finishedAt,
                failedAttempts,
                progress,
                cancelRequested,
                failure);
    }
}

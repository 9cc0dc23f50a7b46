package io.tidings.spi;

import io.tidings.jobs.JobProgress;
import io.tidings.jobs.JobStatus;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How a claim ends.
 *
 * @param status a finished one, or {@link JobStatus#QUEUED} to be due again after the delay
 * @param isolated whether the job is suspected of killing its worker
 * @param failure null keeps the last one
 */
public record JobOutcome(
        JobClaim claim,
        JobStatus status,
        Duration delay,
        int failedAttempts,
        boolean isolated,
        JobProgress progress,
        @Nullable String failure) {}

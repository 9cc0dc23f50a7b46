package io.tidings.core.jobs;

import static java.util.Objects.requireNonNull;

import io.tidings.core.host.SafeText;
import io.tidings.core.loop.Outcome;
import io.tidings.jobs.JobProgress;
import io.tidings.jobs.JobStatus;
import io.tidings.spi.Delivery;
import io.tidings.spi.JobClaim;
import io.tidings.spi.JobOutcome;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What is to be written about a claim. The worker fills it in, and the threads that settle and watch read it. */
final class JobRun {
    private final JobClaim claim;
    private volatile JobProgress progress = JobProgress.NONE;
    private volatile @Nullable String failure;
    private volatile @Nullable JobOutcome ending;

    JobRun(JobClaim claim) {
        this.claim = claim;
    }

    static JobRun of(Delivery delivery) {
        return (JobRun) delivery.receipt();
    }

    JobClaim claim() {
        return claim;
    }

    JobProgress progress() {
        return progress;
    }

    void noteProgress(JobProgress latest) {
        progress = latest;
    }

    /** Returns the text that is kept, which is bounded and printable whatever the exception holds. */
    String noteFailure(String reason, @Nullable Throwable cause) {
        String text = SafeText.line(reason) + (cause == null ? "" : "\n" + SafeText.stackTrace(cause));
        failure = text;
        return text;
    }

    /** Decides how the job finishes, and returns what to settle its lease with. */
    Outcome finish(JobStatus status, int failedAttempts) {
        ending = outcome(status, Duration.ZERO, failedAttempts, false);
        return Outcome.COMPLETE;
    }

    JobOutcome ending() {
        return requireNonNull(ending);
    }

    JobOutcome outcome(JobStatus status, Duration delay, int failedAttempts, boolean isolated) {
        return new JobOutcome(claim, status, delay, failedAttempts, isolated, progress, failure);
    }
}

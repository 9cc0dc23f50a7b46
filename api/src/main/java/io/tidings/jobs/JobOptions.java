package io.tidings.jobs;

import io.tidings.Limits;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How to submit a job. Immutable. */
public final class JobOptions {
    private static final JobOptions DEFAULTS = new JobOptions(null, Duration.ZERO, null, false);
    private static final Instant LATEST = Instant.parse("2200-01-01T00:00:00Z");

    private final @Nullable String id;
    private final Duration delay;
    private final @Nullable Instant runAt;
    private final boolean outsideTransaction;

    private JobOptions(@Nullable String id, Duration delay, @Nullable Instant runAt, boolean outsideTransaction) {
        this.id = id;
        this.delay = delay;
        this.runAt = runAt;
        this.outsideTransaction = outsideTransaction;
    }

    public static JobOptions defaults() {
        return DEFAULTS;
    }

    /**
     * Makes the submission idempotent: while a job with this id is kept, finished or not, submitting it again changes
     * nothing and returns its handle. If that job is of another type, the submission throws.
     */
    public JobOptions withId(String id) {
        return new JobOptions(Limits.checkName("job id", id), delay, runAt, outsideTransaction);
    }

    /** Runs no earlier than this long after the submission. Replaces {@link #withRunAt}. */
    public JobOptions withDelay(Duration delay) {
        return new JobOptions(id, Limits.checkDuration("delay", delay), null, outsideTransaction);
    }

    /** Runs no earlier than this, by the store's clock. Replaces {@link #withDelay}. */
    public JobOptions withRunAt(Instant time) {
        if (time.isBefore(Instant.EPOCH) || time.isAfter(LATEST)) {
            throw new IllegalArgumentException("The job is to run at " + time + "; the year must be 1970 to 2199.");
        }
        return new JobOptions(id, Duration.ZERO, time, outsideTransaction);
    }

    /** Submits at once, whatever becomes of the current transaction. */
    public JobOptions withOutsideTransaction(boolean outside) {
        return new JobOptions(id, delay, runAt, outside);
    }

    public Optional<String> id() {
        return Optional.ofNullable(id);
    }

    public Duration delay() {
        return delay;
    }

    public Optional<Instant> runAt() {
        return Optional.ofNullable(runAt);
    }

    public boolean outsideTransaction() {
        return outsideTransaction;
    }
}

package io.tidings.core.jobs;

import io.tidings.IBackoff;
import io.tidings.Limits;
import io.tidings.core.host.Deadline;
import io.tidings.jobs.IJobMonitor;
import io.tidings.jobs.JobQuery;
import io.tidings.jobs.JobState;
import io.tidings.jobs.JobStatus;
import java.time.Duration;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

/** Reads and steers jobs in the store. */
final class JobMonitor implements IJobMonitor {
    private static final IBackoff WAITS = IBackoff.exponential(Duration.ofMillis(5), Duration.ofMillis(500));

    private final Store store;
    private final Runnable onCancel;

    JobMonitor(Store store, Runnable onCancel) {
        this.store = store;
        this.onCancel = onCancel;
    }

    @Override
    public boolean isAvailable() {
        return store.isAvailable();
    }

    @Override
    public Optional<JobState> find(String id) {
        String checked = checked(id);
        return store.join(jobs -> jobs.find(checked));
    }

    @Override
    public List<JobState> list(JobQuery query) {
        return store.call(jobs -> jobs.list(query));
    }

    @Override
    public Map<JobStatus, Long> counts(JobQuery query) {
        Map<JobStatus, Long> counts = new EnumMap<>(JobStatus.class);
        Stream.of(JobStatus.values()).forEach(status -> counts.put(status, 0L));
        counts.putAll(store.call(jobs -> jobs.counts(query)));
        return Collections.unmodifiableMap(counts);
    }

    @Override
    public JobState await(String id, Duration timeout) throws InterruptedException, TimeoutException {
        String checked = checked(id);
        Deadline deadline = Deadline.after(Limits.checkDuration("timeout", timeout));
        for (int look = 1; ; look++) {
            JobState job = store.call(jobs -> jobs.find(checked))
                    .orElseThrow(() -> new NoSuchElementException("There is no job '" + checked
                            + "'. It has expired, or the transaction that submitted it has not committed."));
            if (job.status().isFinished()) {
                return job;
            }
            if (deadline.hasPassed()) {
                throw new TimeoutException("The job '" + checked + "' of type '" + job.type() + "' is still "
                        + job.status() + " after " + timeout + ".");
            }
            TimeUnit.NANOSECONDS.sleep(
                    Math.min(WAITS.after(look).toNanos(), deadline.remaining().toNanos()));
        }
    }

    @Override
    public boolean cancel(String id) {
        String checked = checked(id);
        boolean accepted = !store.isDoomed() && store.join(jobs -> jobs.cancel(checked));
        onCancel.run();
        return accepted;
    }

    @Override
    public boolean retry(String id) {
        String checked = checked(id);
        return store.call(jobs -> jobs.retry(checked));
    }

    private static String checked(String id) {
        return Limits.checkName("job id", id);
    }
}

package io.tidings.jobs;

import io.tidings.ConfigurationException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.concurrent.TimeoutException;

/** Watches and steers the jobs of this service, on all of its nodes. Thread-safe. */
public interface IJobMonitor {
    /** Whether there is a store for jobs. Without one, every other method throws {@link ConfigurationException}. */
    boolean isAvailable();

    /** Empty if the job has expired, or the transaction that submitted it has not committed. */
    Optional<JobState> find(String id);

    /** One page of matches, newest first. */
    List<JobState> list(JobQuery query);

    /** Counts the matches on all pages. Every status is in the result. */
    Map<JobStatus, Long> counts(JobQuery query);

    /** Counts the matches on all pages. */
    default long count(JobQuery query) {
        return counts(query).values().stream().mapToLong(Long::longValue).sum();
    }

    /**
     * Waits until a job has succeeded, failed or been cancelled, and returns its last state.
     *
     * @throws NoSuchElementException if there is no such job, as inside the transaction that submits it
     */
    JobState await(String id, Duration timeout) throws InterruptedException, TimeoutException;

    /**
     * Cancels a queued job, or asks a running one to stop; see {@link IJobContext#isCancellationRequested}. Inside a
     * transaction, this takes effect when that commits.
     *
     * @return false if the job has finished or does not exist
     */
    boolean cancel(String id);

    /**
     * Queues a failed or cancelled job again, with a fresh count of attempts.
     *
     * @return false if there is no such job in either state
     */
    boolean retry(String id);
}

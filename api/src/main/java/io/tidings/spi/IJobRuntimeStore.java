package io.tidings.spi;

import io.tidings.jobs.IJobMonitor;
import io.tidings.jobs.JobProgress;
import io.tidings.jobs.JobQuery;
import io.tidings.jobs.JobState;
import io.tidings.jobs.JobStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the jobs and schedules of one service, and owns no policy. Every method blocks, is thread-safe, and fails as
 * those of {@link IMessageTransport} do. The store's own clock decides what is due and which lease has run out.
 *
 * <p><b>Transactions.</b> While {@link ITransportContext#transaction()} is present, {@link #submit}, {@link #settle} and
 * {@link #cancel} take effect if and only if it commits; they and {@link #find} need no second connection. The core
 * suspends the transaction around every other call.
 *
 * <p><b>Claims.</b> A claim is good until it is settled, released or reclaimed. The methods that take claims do nothing
 * for the stale ones, and return them. A job that has been asked to stop is cancelled wherever it would be queued again.
 */
public interface IJobRuntimeStore {
    /** How long a claim or a renewal holds a job. Needs no I/O. */
    Duration leaseDuration();

    /** How often to look for work that nothing has announced. Needs no I/O. */
    Duration pollingInterval();

    Instant now();

    /** Stores jobs, all or none, and returns the ids that were taken already. Those jobs are left as they are. */
    Set<String> submit(List<NewJob> jobs);

    /**
     * Has a listener called, as far as the store can tell, when any node has queued a job of a type. It must not block.
     * The result ends the calls.
     */
    Runnable watch(String type, Runnable listener);

    /** For each of the types that has a job queued for no later than the horizon, when its first is due. */
    Map<String, Instant> nextDue(Set<String> types, Instant horizon);

    /**
     * Takes due jobs of a type, the longest overdue first, without waiting.
     *
     * @param maxCharacters a bound on the arguments together, which the last job may overstep
     */
    List<JobClaim> claim(String type, int maxJobs, long maxCharacters);

    List<JobClaim> renew(List<JobClaim> claims);

    /** Ends claims with their outcomes. The next claim of such a job has a {@linkplain JobClaim#count() count} of 1. */
    List<JobClaim> settle(List<JobOutcome> outcomes);

    /** Queues jobs again in their old places, as if these claims had not been made. */
    List<JobClaim> release(List<JobClaim> claims);

    /** Queues again, in their old places, the jobs of these types whose leases have run out. Their claims stay counted. */
    void reclaim(Set<String> types);

    /** Records progress, unless the claim is stale. */
    void report(JobClaim claim, JobProgress progress);

    /** The {@linkplain JobClaim#token() tokens} of the running jobs that have been asked to stop, by job id. */
    Map<String, Long> cancelRequests();

    /** See {@link IJobMonitor#cancel}. */
    boolean cancel(String id);

    /** See {@link IJobMonitor#retry}. */
    boolean retry(String id);

    Optional<JobState> find(String id);

    /** One page of matches, newest first, in a stable order. */
    List<JobState> list(JobQuery query);

    /** Counts the matches on all pages. A status without any may be left out. */
    Map<JobStatus, Long> counts(JobQuery query);

    /** Deletes jobs that ended in a status before an instant. Returns whether there may be more, for another call. */
    boolean expire(JobStatus status, Instant finishedBefore);

    /** All schedules, or with a horizon those whose next tick is no later. */
    List<StoredSchedule> schedules(@Nullable Instant horizon);

    Optional<StoredSchedule> findSchedule(String name);

    /**
     * Writes a schedule and submits its run in one atomic step, unless someone else has changed the schedule first.
     *
     * @param replaced the schedule as it was read, or null if there was none
     * @return false if nothing was written, because the stored revision is not that of {@code replaced}
     */
    boolean saveSchedule(@Nullable StoredSchedule replaced, StoredSchedule schedule, @Nullable NewJob run);

    /** Returns whether there was one. */
    boolean deleteSchedule(String name);
}

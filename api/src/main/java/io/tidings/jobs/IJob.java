package io.tidings.jobs;

/**
 * Work that runs in the background. Every CDI bean that implements this is a job type; {@link Job} can name it and give
 * it a schedule.
 *
 * <p>Each attempt has a fresh request scope. If {@link #run} is transactional, its work and the job's success commit
 * together, so the work takes effect exactly once. Otherwise it runs at least once.
 *
 * @param <A> the arguments, stored as a message's body is, or {@link Void} for none, in which case they are null
 */
@FunctionalInterface
public interface IJob<A> {
    /** Returning succeeds. Throwing fails the attempt, and the retry policy decides whether another follows. */
    void run(A arguments, IJobContext context) throws Exception;
}

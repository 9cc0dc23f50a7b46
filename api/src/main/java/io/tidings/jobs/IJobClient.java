package io.tidings.jobs;

import io.tidings.ConfigurationException;
import io.tidings.InvalidMessageException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Stores jobs for any node of this service to run. Inside a transaction, a job exists if and only if that commits.
 * Thread-safe.
 *
 * <p>Every method throws {@link InvalidMessageException} for arguments that are too large or cannot be stored, and
 * {@link ConfigurationException} if there is no store for jobs.
 */
public interface IJobClient {
    /** Submits a job that takes no arguments. */
    default JobHandle submit(Class<? extends IJob<Void>> type) {
        return submit(type, null, JobOptions.defaults());
    }

    default <A> JobHandle submit(Class<? extends IJob<A>> type, A arguments) {
        return submit(type, arguments, JobOptions.defaults());
    }

    /** Submits a job with options. The arguments are null if and only if the job takes none. */
    <A> JobHandle submit(Class<? extends IJob<A>> type, @Nullable A arguments, JobOptions options);

    /** Submits one job for each element, all or none. */
    default <A> List<JobHandle> submitBatch(Class<? extends IJob<A>> type, List<? extends A> arguments) {
        return submitBatch(type, arguments, JobOptions.defaults());
    }

    /**
     * Submits one job for each element, all with the same options.
     *
     * @throws IllegalArgumentException if the options have an id, which only one job can have
     */
    <A> List<JobHandle> submitBatch(Class<? extends IJob<A>> type, List<? extends A> arguments, JobOptions options);

    /** The handle of a job that was submitted earlier, on any node. */
    JobHandle handle(String id);
}

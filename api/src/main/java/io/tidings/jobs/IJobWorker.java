package io.tidings.jobs;

import java.util.List;

/**
 * This node's running of jobs. It starts with the application, and takes the longest-overdue jobs of each type that it
 * has a bean for. With {@code tidings.jobs.worker=false}, the node only submits.
 */
public interface IJobWorker {
    /** One entry for each type that this node runs. */
    List<JobWorkerStatus> status();

    /**
     * Stops this node taking jobs of a type. Running ones finish. If none runs, this waits up to five seconds for the
     * node to stop looking for them.
     *
     * @throws IllegalArgumentException if this node does not run that type
     */
    void pause(String type);

    void resume(String type);
}

package io.tidings.jobs;

/** Where a job is in its life. */
public enum JobStatus {
    /** It waits for its time, for a worker, or for its next attempt. */
    QUEUED,
    /** A worker holds it. */
    RUNNING,
    SUCCEEDED,
    /** It has no attempts left, or failed in a way that another attempt would not mend. */
    FAILED,
    CANCELLED;

    public boolean isFinished() {
        return this != QUEUED && this != RUNNING;
    }
}

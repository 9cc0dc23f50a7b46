package io.tidings.jobs;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeoutException;

/** One job. To find it again after a restart, keep its id for {@link IJobClient#handle}. */
public final class JobHandle {
    private final String id;
    private final IJobMonitor monitor;

    public JobHandle(String id, IJobMonitor monitor) {
        this.id = id;
        this.monitor = monitor;
    }

    public String id() {
        return id;
    }

    /** See {@link IJobMonitor#find}. */
    public Optional<JobState> state() {
        return monitor.find(id);
    }

    /** See {@link IJobMonitor#await}. */
    public JobState await(Duration timeout) throws InterruptedException, TimeoutException {
        return monitor.await(id, timeout);
    }

    /** See {@link IJobMonitor#cancel}. */
    public boolean cancel() {
        return monitor.cancel(id);
    }

    @Override
    public String toString() {
        return "job " + id;
    }
}

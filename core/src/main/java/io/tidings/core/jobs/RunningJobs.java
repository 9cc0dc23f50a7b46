package io.tidings.core.jobs;

import io.tidings.core.host.Deadline;
import io.tidings.spi.IJobRuntimeStore;
import io.tidings.spi.JobClaim;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What passes between running jobs and the outside: progress, requests to cancel, and timeouts. Jobs only touch memory
 * here, so they never wait for the store, or for a second connection while their transaction has one.
 */
final class RunningJobs {
    private final Set<JobRun> progressed = ConcurrentHashMap.newKeySet();
    private final Map<JobContext, Deadline> timed = new ConcurrentHashMap<>();
    private volatile Map<String, Long> cancelRequests = Map.of();

    void progressed(JobRun run) {
        progressed.add(run);
    }

    boolean isCancelled(JobClaim claim) {
        Long token = cancelRequests.get(claim.id());
        return token != null && token == claim.token();
    }

    void time(JobContext attempt, Deadline deadline) {
        timed.put(attempt, deadline);
    }

    void stopTiming(JobContext attempt) {
        timed.remove(attempt);
    }

    void interruptOverdue() {
        timed.forEach((attempt, deadline) -> {
            if (deadline.hasPassed()) {
                attempt.timeOut();
            }
        });
    }

    /** Drops progress that the run's outcome is about to carry anyway. */
    void forget(JobRun run) {
        if (!progressed.isEmpty()) {
            progressed.remove(run);
        }
    }

    /** Writes the latest progress, and reads the requests to cancel. */
    void exchange(IJobRuntimeStore store) {
        cancelRequests = store.cancelRequests();
        for (JobRun run : List.copyOf(progressed)) {
            progressed.remove(run);
            store.report(run.claim(), run.progress());
        }
    }
}

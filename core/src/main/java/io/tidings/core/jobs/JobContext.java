package io.tidings.core.jobs;

import static java.util.Objects.requireNonNull;

import io.tidings.core.host.Deadline;
import io.tidings.core.host.IWork;
import io.tidings.core.host.SafeText;
import io.tidings.core.loop.Lease;
import io.tidings.jobs.IJobContext;
import io.tidings.jobs.JobProgress;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One attempt as the job sees it, and the reasons for which it may have to stop. */
final class JobContext implements IJobContext {
    private final Lease lease;
    private final JobRun run;
    private final int attempt;
    private final RunningJobs running;
    private volatile boolean toldToStop;
    private volatile boolean timedOut;

    /** The thread to interrupt, while the job's own code runs on it. Guarded by this. */
    private @Nullable Thread thread;

    JobContext(Lease lease, int attempt, RunningJobs running) {
        this.lease = lease;
        this.run = JobRun.of(lease.delivery());
        this.attempt = attempt;
        this.running = running;
    }

    @Override
    public String id() {
        return run.claim().id();
    }

    @Override
    public int attempt() {
        return attempt;
    }

    @Override
    public Instant scheduledFor() {
        return run.claim().scheduledFor();
    }

    @Override
    public void progress(int percent, String message) {
        run.noteProgress(new JobProgress(percent, SafeText.line(requireNonNull(message, "message"))));
        running.progressed(run);
    }

    @Override
    public boolean isCancellationRequested() {
        if (timedOut || isCancelled() || isGone()) {
            toldToStop = true;
        }
        return toldToStop;
    }

    /** Whether the job may have left its work unfinished, though it returned. */
    boolean wasCutShort() {
        return toldToStop || timedOut;
    }

    boolean isCancelled() {
        return running.isCancelled(run.claim());
    }

    /** Whether another node has taken the job over, or the shutdown has given it back. */
    boolean isGone() {
        return lease.isLost() || lease.isSettled();
    }

    boolean hasTimedOut() {
        return timedOut;
    }

    /** Runs the job's code, which alone can be interrupted for taking too long. */
    void runWithin(@Nullable Duration timeout, IWork job) throws Exception {
        if (timeout == null) {
            job.run();
            return;
        }
        synchronized (this) {
            thread = Thread.currentThread();
        }
        running.time(this, Deadline.after(timeout));
        try {
            job.run();
        } finally {
            running.stopTiming(this);
            synchronized (this) {
                thread = null;
            }
            if (timedOut) {
                Thread.interrupted(); // or it would disturb the rollback
            }
        }
    }

    synchronized void timeOut() {
        if (thread != null && !timedOut) {
            timedOut = true;
            thread.interrupt();
        }
    }
}

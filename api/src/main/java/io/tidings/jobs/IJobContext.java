package io.tidings.jobs;

import java.time.Instant;
import java.util.concurrent.CancellationException;

/** What a running job knows about itself. Thread-safe, and never blocks. */
public interface IJobContext {
    /** The job's id, which is the same in every attempt. */
    String id();

    /** The attempt, from 1. */
    int attempt();

    /** When the job was first due. For the run of a schedule, that is its tick. */
    Instant scheduledFor();

    /** Says how far the job is, from 0 to 100. Monitors see it within about a second, whatever transaction is open. */
    default void progress(int percent) {
        progress(percent, "");
    }

    /** Like {@link #progress(int)}, with a line of text, which is cut at 1,000 bytes. */
    void progress(int percent, String message);

    /**
     * Whether the job should stop, because it was cancelled, has timed out or is no longer this node's. Once this has
     * returned true the attempt cannot succeed, however it ends, and its transaction rolls back.
     */
    boolean isCancellationRequested();

    /** Throws a {@link CancellationException} if {@link #isCancellationRequested()}. */
    default void throwIfCancellationRequested() {
        if (isCancellationRequested()) {
            throw new CancellationException("The job " + id() + " was asked to stop.");
        }
    }
}

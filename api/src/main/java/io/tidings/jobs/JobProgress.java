package io.tidings.jobs;

import static java.util.Objects.requireNonNull;

import io.tidings.Limits;

/** What a job last reported through {@link IJobContext#progress}. */
public record JobProgress(int percent, String message) {
    public static final JobProgress NONE = new JobProgress(0, "");

    public JobProgress {
        Limits.checkRange("The progress", percent, 0, 100);
        requireNonNull(message, "message");
    }
}

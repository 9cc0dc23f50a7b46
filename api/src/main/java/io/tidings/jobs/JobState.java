package io.tidings.jobs;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A job at one moment. All times are the store's.
 *
 * @param type the name from the {@link IJobTypeRegistry}
 * @param arguments the first {@value #ARGUMENTS_SHOWN} characters of the stored arguments, for people to read
 * @param schedule the schedule that made it, if one did
 * @param dueAt when its current or last attempt fell due, or its next will
 * @param startedAt when a worker last took it
 * @param failure the last failed attempt: a line with the reason, then any stack trace
 */
public record JobState(
        String id,
        String type,
        JobStatus status,
        String arguments,
        @Nullable String schedule,
        Instant createdAt,
        Instant dueAt,
        @Nullable Instant startedAt,
        @Nullable Instant finishedAt,
        int failedAttempts,
        JobProgress progress,
        boolean cancelRequested,
        @Nullable String failure) {
    public static final int ARGUMENTS_SHOWN = 1_000;

    public JobState {
        if (arguments.length() >= ARGUMENTS_SHOWN) {
            boolean splitsPair = Character.isHighSurrogate(arguments.charAt(ARGUMENTS_SHOWN - 1));
            arguments = arguments.substring(0, splitsPair ? ARGUMENTS_SHOWN - 1 : ARGUMENTS_SHOWN);
        }
    }
}

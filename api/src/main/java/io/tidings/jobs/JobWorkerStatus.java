package io.tidings.jobs;

import org.jspecify.annotations.Nullable;

/**
 * How one node is doing with one job type.
 *
 * @param held the jobs that it runs or is about to
 * @param problem why it cannot take jobs, or null if it can
 */
public record JobWorkerStatus(
        String type,
        int maxConcurrency,
        boolean paused,
        int held,
        @Nullable String problem) {}

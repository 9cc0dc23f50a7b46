package io.tidings.jobs;

import java.time.Instant;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * A schedule at one moment.
 *
 * @param type the name of the job type that it runs
 * @param nextTick null while it is paused
 * @param lastJobId its latest run, if it has had one
 */
public record JobSchedule(
        String name,
        String type,
        String cron,
        ZoneId zone,
        @Nullable Instant nextTick,
        @Nullable String lastJobId) {
    public boolean isPaused() {
        return nextTick == null;
    }
}

package io.tidings.jobs;

import io.tidings.Limits;
import org.jspecify.annotations.Nullable;

/**
 * Selects jobs. Start from {@link #all()}; every filter that is set must match.
 *
 * @param offset how many matches to pass over
 * @param limit how many matches a page holds
 */
public record JobQuery(
        @Nullable JobStatus status,
        @Nullable String type,
        @Nullable String schedule,
        int offset,
        int limit) {
    public JobQuery {
        type = type == null ? null : Limits.checkName("job type", type);
        schedule = schedule == null ? null : Limits.checkName("schedule name", schedule);
        Limits.checkRange("The offset", offset, 0, Integer.MAX_VALUE);
        Limits.checkRange("The page size", limit, 1, Limits.MAX_PAGE_SIZE);
    }

    /** The newest 100 jobs. */
    public static JobQuery all() {
        return new JobQuery(null, null, null, 0, 100);
    }

    public JobQuery withStatus(JobStatus status) {
        return new JobQuery(status, type, schedule, offset, limit);
    }

    public JobQuery withType(String type) {
        return new JobQuery(status, type, schedule, offset, limit);
    }

    public JobQuery withSchedule(String schedule) {
        return new JobQuery(status, type, schedule, offset, limit);
    }

    public JobQuery withPage(int offset, int limit) {
        return new JobQuery(status, type, schedule, offset, limit);
    }

    public JobQuery nextPage() {
        return withPage(offset + limit, limit);
    }
}

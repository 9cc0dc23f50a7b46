package io.tidings.console;

import io.tidings.core.jobs.Jobs;
import io.tidings.jobs.JobQuery;
import io.tidings.jobs.JobSchedule;
import io.tidings.jobs.JobState;
import io.tidings.jobs.JobStatus;
import io.tidings.jobs.JobWorkerStatus;
import java.util.List;
import java.util.Map;

/** One page of jobs, with the schedules and this node's workers. */
record JobPage(
        boolean available,
        Map<JobStatus, Long> counts,
        int pageSize,
        List<JobState> jobs,
        List<JobSchedule> schedules,
        List<JobWorkerStatus> workers) {
    private static final int PAGE = 25;

    static JobPage of(Jobs jobs, Arguments arguments) {
        if (!jobs.monitor().isAvailable()) {
            return new JobPage(false, Map.of(), PAGE, List.of(), List.of(), List.of());
        }
        JobQuery ofType =
                arguments.optional("type").map(JobQuery.all()::withType).orElse(JobQuery.all());
        JobQuery shown = arguments
                .parsed("status", "one of " + List.of(JobStatus.values()), JobStatus::valueOf)
                .map(ofType::withStatus)
                .orElse(ofType)
                .withPage(arguments.number("offset", 0), PAGE);
        return new JobPage(
                true,
                jobs.monitor().counts(ofType),
                PAGE,
                jobs.monitor().list(shown),
                jobs.scheduler().schedules(),
                jobs.worker().status());
    }
}

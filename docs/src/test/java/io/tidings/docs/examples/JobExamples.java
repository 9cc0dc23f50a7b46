package io.tidings.docs.examples;

import io.tidings.jobs.IJob;
import io.tidings.jobs.IJobClient;
import io.tidings.jobs.IJobContext;
import io.tidings.jobs.IJobMonitor;
import io.tidings.jobs.IJobScheduler;
import io.tidings.jobs.Job;
import io.tidings.jobs.JobHandle;
import io.tidings.jobs.JobOptions;
import io.tidings.jobs.JobQuery;
import io.tidings.jobs.JobState;
import io.tidings.jobs.JobStatus;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.transaction.Transactional;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;

final class JobExamples {
    interface Index {
        List<String> shards(String catalog);

        void rebuild(String shard);
    }

    interface Carts {
        void deleteAbandonedBefore(Instant time);
    }

    public record Rebuild(String catalog) {}

    @ApplicationScoped
    @Job(name = "search.rebuild", maxConcurrency = 2, timeout = "30m")
    public static class RebuildIndex implements IJob<Rebuild> {
        @Inject
        Index index;

        @Override
        public void run(Rebuild request, IJobContext context) {
            List<String> shards = index.shards(request.catalog());
            for (int i = 0; i < shards.size(); i++) {
                context.throwIfCancellationRequested();
                context.progress(100 * i / shards.size(), shards.get(i));
                index.rebuild(shards.get(i));
            }
        }
    }

    @ApplicationScoped
    @Job(name = "carts.prune", cron = "15 2 * * *", zone = "Europe/Berlin")
    public static class PruneCarts implements IJob<Void> {
        @Inject
        Carts carts;

        @Override
        @Transactional
        public void run(Void none, IJobContext context) {
            carts.deleteAbandonedBefore(context.scheduledFor().minus(Duration.ofDays(30)));
        }
    }

    JobState submit(IJobClient jobs) throws Exception {
        JobHandle job = jobs.submit(RebuildIndex.class, new Rebuild("books"));
        JobState result = job.await(Duration.ofMinutes(1));
        return result;
    }

    void submitOnceForLater(IJobClient jobs) {
        JobOptions options = JobOptions.defaults().withId("rebuild-import-42").withDelay(Duration.ofHours(1));
        jobs.submit(RebuildIndex.class, new Rebuild("books"), options);
    }

    void schedule(IJobScheduler scheduler) {
        scheduler.schedule("books", "0 6 * * MON-FRI", ZoneId.of("UTC"), RebuildIndex.class, new Rebuild("books"));
    }

    void retryFailed(IJobMonitor monitor) {
        for (JobState failed : monitor.list(JobQuery.all().withStatus(JobStatus.FAILED))) {
            monitor.retry(failed.id());
        }
    }
}

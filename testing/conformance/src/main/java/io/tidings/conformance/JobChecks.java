package io.tidings.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidings.jobs.JobProgress;
import io.tidings.jobs.JobState;
import io.tidings.jobs.JobStatus;
import io.tidings.spi.IJobRuntimeStore;
import io.tidings.spi.ISupportsJobs;
import io.tidings.spi.JobClaim;
import io.tidings.spi.JobOutcome;
import io.tidings.spi.NewJob;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Checks of a job store. They share one service, so each has its own job type and ids. */
abstract class JobChecks extends Checks {
    final IJobRuntimeStore store;
    final IJobRuntimeStore other;
    final String type = name("type");

    JobChecks(Broker broker) {
        super(broker);
        this.store = here.as(ISupportsJobs.class).jobStore();
        this.other = there.as(ISupportsJobs.class).jobStore();
    }

    /** The store of a service that no other check uses. */
    final IJobRuntimeStore privateStore() {
        return connect(PlainContext.parse("service=" + name("service")))
                .as(ISupportsJobs.class)
                .jobStore();
    }

    final NewJob job(String id) {
        return new NewJob(name(id), type, '"' + id + '"', null, null, Duration.ZERO);
    }

    final NewJob jobAt(String id, Instant due) {
        return new NewJob(name(id), type, '"' + id + '"', null, due, Duration.ZERO);
    }

    final List<JobClaim> claim(IJobRuntimeStore from, int max) {
        return from.claim(type, max, Long.MAX_VALUE);
    }

    final JobClaim submitAndClaim(String id) {
        store.submit(List.of(job(id)));
        List<JobClaim> claims = claim(store, 1);
        assertThat(claims).extracting(JobClaim::id).containsExactly(name(id));
        return claims.get(0);
    }

    final JobState state(String id) {
        return other.find(name(id)).orElseThrow();
    }

    static List<JobOutcome> outcome(JobClaim claim, JobStatus status) {
        return List.of(new JobOutcome(claim, status, Duration.ZERO, 0, false, JobProgress.NONE, null));
    }
}

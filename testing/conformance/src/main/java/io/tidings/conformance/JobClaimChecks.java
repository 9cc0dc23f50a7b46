package io.tidings.conformance;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.tidings.jobs.JobProgress;
import io.tidings.jobs.JobQuery;
import io.tidings.jobs.JobState;
import io.tidings.jobs.JobStatus;
import io.tidings.spi.IJobRuntimeStore;
import io.tidings.spi.JobClaim;
import io.tidings.spi.JobOutcome;
import io.tidings.spi.NewJob;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Claims, leases and outcomes. */
final class JobClaimChecks extends JobChecks {
    JobClaimChecks(Broker broker) {
        super(broker);
    }

    @Check
    void theLongestOverdueJobsAreClaimedFirstAndNoneEarly() {
        Instant now = store.now().truncatedTo(ChronoUnit.SECONDS);
        store.submit(List.of(
                jobAt("third", now.minusSeconds(1)),
                jobAt("tomorrow", now.plus(Duration.ofDays(1))),
                jobAt("first", now.minusSeconds(3)),
                new NewJob(name("delayed"), type, "", null, null, Duration.ofHours(1)),
                new NewJob(name("foreign"), name("other-type"), "", null, now.minusSeconds(9), Duration.ZERO),
                jobAt("second", now.minusSeconds(2))));

        assertThat(other.nextDue(Set.of(type), now)).containsExactly(Map.entry(type, now.minusSeconds(3)));
        assertThat(claim(other, 2)).extracting(JobClaim::id).containsExactly(name("first"), name("second"));
        assertThat(claim(store, 9)).singleElement().satisfies(claim -> {
            assertThat(claim.arguments()).isEqualTo("\"third\"");
            assertThat(claim.scheduledFor()).isEqualTo(now.minusSeconds(1));
        });
        assertThat(other.nextDue(Set.of(type), now.plusSeconds(600))).isEmpty();
        assertThat(other.nextDue(Set.of(type), now.plus(Duration.ofDays(2))))
                .containsEntry(type, state("delayed").dueAt());
    }

    @Check
    void aClaimStopsAtItsBoundOnArguments() {
        store.submit(IntStream.range(0, 5)
                .mapToObj(i -> new NewJob(name("j" + i), type, "x".repeat(100), null, null, Duration.ZERO))
                .toList());

        assertThat(store.claim(type, 5, 1)).hasSize(1);
        assertThat(store.claim(type, 5, 150)).hasSize(2);
    }

    @Check
    void competingWorkersGetEachJobOnce() {
        List<NewJob> jobs =
                IntStream.range(0, 2_500).mapToObj(i -> job("j" + i)).toList();
        store.submit(jobs);
        Collection<String> seen = new ConcurrentLinkedQueue<>();

        Stream.of(store, other, store, other)
                .map(worker -> CompletableFuture.runAsync(() -> drain(worker, seen), OWN_THREAD))
                .toList()
                .forEach(CompletableFuture::join);
        drain(store, seen);

        assertThat(seen.stream().sorted())
                .isEqualTo(jobs.stream().map(NewJob::id).sorted().toList());
        assertThat(store.counts(JobQuery.all().withType(type))).containsExactly(Map.entry(JobStatus.SUCCEEDED, 2_500L));
    }

    @Check
    void aLapsedJobKeepsItsPlaceAndItsOldClaimCanWriteNothing() {
        JobClaim stale = submitAndClaim("job");
        store.submit(List.of(job("newer")));
        eventually(() -> {
            other.reclaim(Set.of(type));
            assertThat(state("job").status()).isEqualTo(JobStatus.QUEUED);
        });
        assertThat(store.settle(outcome(stale, JobStatus.SUCCEEDED))).containsExactly(stale);
        JobClaim fresh = claim(other, 1).get(0);
        JobState taken = state("job");

        assertThat(fresh.id()).isEqualTo(stale.id());
        assertThat(fresh.count()).isEqualTo(2);
        assertThat(store.settle(outcome(stale, JobStatus.FAILED))).containsExactly(stale);
        assertThat(store.renew(List.of(stale, fresh))).containsExactly(stale);
        assertThat(store.release(List.of(stale))).containsExactly(stale);
        store.report(stale, new JobProgress(99, "stale"));
        assertThat(state("job")).isEqualTo(taken);
        assertThat(other.settle(outcome(fresh, JobStatus.SUCCEEDED))).isEmpty();
        assertThat(other.settle(outcome(fresh, JobStatus.FAILED))).containsExactly(fresh);
    }

    @Check
    void aRenewedJobOutlastsOneThatWasClaimedAfterIt() {
        JobClaim renewed = submitAndClaim("renewed");
        submitAndClaim("lapsing");

        eventually(() -> {
            assertThat(store.renew(List.of(renewed))).isEmpty();
            other.reclaim(Set.of(type));
            assertThat(state("lapsing").status()).isEqualTo(JobStatus.QUEUED);
        });

        assertThat(state("renewed").status()).isEqualTo(JobStatus.RUNNING);
    }

    @Check
    void aReleasedJobKeepsItsPlaceAndIsNotCounted() {
        JobClaim claim = submitAndClaim("job");
        store.submit(List.of(job("newer")));

        assertThat(store.release(List.of(claim))).isEmpty();

        assertThat(claim(other, 1)).extracting(JobClaim::id, JobClaim::count).containsExactly(tuple(claim.id(), 1));
    }

    @Check
    void aRetryComesAfterItsDelayWithItsHistory() {
        JobClaim first = submitAndClaim("job");
        Instant start = Instant.now();

        store.settle(List.of(
                new JobOutcome(first, JobStatus.QUEUED, SHORT, 3, true, new JobProgress(40, "half"), "it's\nbroken")));

        List<JobClaim> again = new ArrayList<>();
        eventually(() -> assertThat(again.addAll(claim(other, 1))).isTrue());
        assertNotEarly(start, SHORT);
        JobClaim second = again.get(0);
        assertThat(second)
                .isEqualTo(
                        new JobClaim(first.id(), second.token(), first.arguments(), first.scheduledFor(), 3, 1, true));
        assertThat(state("job").progress()).isEqualTo(new JobProgress(40, "half"));
        other.settle(outcome(second, JobStatus.SUCCEEDED));
        assertThat(state("job").failure()).isEqualTo("it's\nbroken");
        assertThat(state("job").finishedAt())
                .isAfterOrEqualTo(requireNonNull(state("job").startedAt()));
    }

    @Check
    void aJobThatWasAskedToStopIsCancelledWhereverItWouldBeQueued() {
        JobClaim retried = submitAndClaim("retried");
        JobClaim released = submitAndClaim("released");
        JobClaim done = submitAndClaim("done");
        submitAndClaim("lapsed");
        store.submit(List.of(job("queued")));
        List<String> stopped = List.of("retried", "released", "lapsed", "queued");

        assertThat(stopped).allMatch(id -> other.cancel(name(id)));
        assertThat(other.cancel(done.id())).isTrue();
        assertThat(store.cancelRequests())
                .containsEntry(retried.id(), retried.token())
                .doesNotContainKey(name("queued"));
        store.settle(outcome(retried, JobStatus.QUEUED));
        store.release(List.of(released));
        store.settle(outcome(done, JobStatus.SUCCEEDED));

        eventually(() -> {
            other.reclaim(Set.of(type));
            assertThat(stopped)
                    .map(this::state)
                    .allMatch(job -> job.status() == JobStatus.CANCELLED && job.finishedAt() != null);
        });
        assertThat(state("done").status()).isEqualTo(JobStatus.SUCCEEDED);
        assertThat(other.cancel(done.id())).isFalse();
        assertThat(other.cancel(name("unknown"))).isFalse();
    }

    @Check
    void aWatcherHearsOfAJobThatItsOwnNodeSubmits() {
        AtomicInteger calls = new AtomicInteger();
        onClose(store.watch(type, calls::incrementAndGet));

        store.submit(List.of(job("job")));

        eventually(() -> assertThat(calls).hasPositiveValue());
    }

    private void drain(IJobRuntimeStore worker, Collection<String> seen) {
        for (List<JobClaim> claims = claim(worker, 700); !claims.isEmpty(); claims = claim(worker, 700)) {
            claims.forEach(claim -> seen.add(claim.id()));
            assertThat(worker.settle(claims.stream()
                            .map(claim -> outcome(claim, JobStatus.SUCCEEDED).get(0))
                            .toList()))
                    .isEmpty();
        }
    }
}

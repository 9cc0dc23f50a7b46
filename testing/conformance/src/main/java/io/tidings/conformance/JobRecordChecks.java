package io.tidings.conformance;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidings.Limits;
import io.tidings.jobs.JobProgress;
import io.tidings.jobs.JobQuery;
import io.tidings.jobs.JobSchedule;
import io.tidings.jobs.JobState;
import io.tidings.jobs.JobStatus;
import io.tidings.spi.IJobRuntimeStore;
import io.tidings.spi.JobClaim;
import io.tidings.spi.JobOutcome;
import io.tidings.spi.NewJob;
import io.tidings.spi.StoredSchedule;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a store keeps: ids, text, lists, expiry and schedules. */
final class JobRecordChecks extends JobChecks {
    private static final String AWKWARD = "'; --\\ \"{a,NULL}\" %_ ?1 :x é😀";

    JobRecordChecks(Broker broker) {
        super(broker);
    }

    @Check
    void anIdIsTakenOnceEvenByRacingNodes() {
        List<Set<String>> taken = Stream.of(store, other, store, other)
                .map(node -> CompletableFuture.supplyAsync(() -> node.submit(List.of(job("job"))), OWN_THREAD))
                .toList()
                .stream()
                .map(CompletableFuture::join)
                .toList();

        assertThat(taken).containsOnlyOnce(Set.of());
        store.settle(outcome(claim(store, 9).get(0), JobStatus.SUCCEEDED));
        assertThat(other.submit(List.of(job("JOB"), job("job")))).containsExactly(name("job"));
        assertThat(claim(store, 9)).extracting(JobClaim::id).containsExactly(name("JOB"));
    }

    @Check
    void textOfAnyKindAndTheLargestSizeComesBackUnchanged() {
        String longest = name(AWKWARD)
                + "é".repeat(Limits.MAX_NAME_LENGTH - name(AWKWARD).length());
        String arguments = AWKWARD + "\n" + "x".repeat(Limits.MAX_JOB_ARGUMENT_BYTES / 3 * 4);
        JobProgress progress = new JobProgress(100, AWKWARD + "y".repeat(900));
        String failure = AWKWARD + "z".repeat(9_000);

        store.submit(List.of(new NewJob(longest, longest, arguments, longest, null, Duration.ZERO)));
        JobClaim claim = other.claim(longest, 1, 1).get(0);
        other.report(claim, progress);
        assertThat(store.find(longest).orElseThrow().progress()).isEqualTo(progress);
        other.settle(List.of(new JobOutcome(claim, JobStatus.FAILED, Duration.ZERO, 1, false, progress, failure)));

        assertThat(claim.arguments()).isEqualTo(arguments);
        assertThat(store.list(JobQuery.all().withType(longest).withSchedule(longest)))
                .singleElement()
                .satisfies(job -> {
                    assertThat(job.id()).isEqualTo(longest);
                    assertThat(arguments).startsWith(job.arguments());
                    assertThat(job.arguments()).hasSize(JobState.ARGUMENTS_SHOWN);
                    assertThat(job.failure()).isEqualTo(failure);
                    assertThat(job.progress()).isEqualTo(progress);
                });
    }

    @Check
    void pagesCoverTheMatchesOnceNewestFirst() {
        store.settle(outcome(submitAndClaim("oldest"), JobStatus.FAILED));
        Instant created = state("oldest").createdAt();
        eventually(() -> assertThat(store.now()).isAfter(created));
        store.submit(IntStream.range(0, 24).mapToObj(i -> job("j" + i)).toList());
        claim(store, 4);
        JobQuery query = JobQuery.all().withType(type).withPage(0, 10);

        List<String> ids = Stream.iterate(query, JobQuery::nextPage)
                .limit(4)
                .flatMap(page -> other.list(page).stream())
                .map(JobState::id)
                .toList();

        assertThat(ids).hasSize(25).doesNotHaveDuplicates().endsWith(name("oldest"));
        assertThat(other.list(query.withStatus(JobStatus.RUNNING))).hasSize(4);
        assertThat(other.list(query.withSchedule("none"))).isEmpty();
        assertThat(other.counts(query))
                .isEqualTo(Map.of(JobStatus.QUEUED, 20L, JobStatus.RUNNING, 4L, JobStatus.FAILED, 1L));
        assertThat(other.counts(query.withStatus(JobStatus.FAILED))).isEqualTo(Map.of(JobStatus.FAILED, 1L));
    }

    @Check
    void onlyFailedAndCancelledJobsCanBeRetriedAndTheyStartAfresh() {
        store.settle(outcome(submitAndClaim("succeeded"), JobStatus.SUCCEEDED));
        store.settle(List.of(new JobOutcome(
                submitAndClaim("failed"), JobStatus.FAILED, Duration.ZERO, 5, true, JobProgress.NONE, "x")));
        submitAndClaim("running");
        store.submit(List.of(job("cancelled")));
        store.cancel(name("cancelled"));

        assertThat(Stream.of("succeeded", "failed", "running", "cancelled", "unknown")
                        .filter(id -> other.retry(name(id))))
                .containsExactly("failed", "cancelled");

        assertThat(state("cancelled").cancelRequested()).isFalse();
        assertThat(state("failed").finishedAt()).isNull();
        assertThat(claim(store, 9))
                .hasSize(2)
                .allMatch(claim -> claim.failedAttempts() == 0 && claim.count() == 1 && !claim.isolated());
    }

    @Check
    void aServiceSeesAndExpiresOnlyItsOwnJobs() {
        IJobRuntimeStore own = privateStore();
        store.settle(outcome(submitAndClaim("done"), JobStatus.SUCCEEDED));
        store.submit(List.of(job("foreign")));
        assertThat(own.submit(List.of(job("done"), job("failed"), job("running"))))
                .isEmpty();
        Map<String, JobClaim> claims = claim(own, 9).stream().collect(Collectors.toMap(JobClaim::id, claim -> claim));
        own.settle(outcome(requireNonNull(claims.get(name("done"))), JobStatus.SUCCEEDED));
        own.settle(outcome(requireNonNull(claims.get(name("failed"))), JobStatus.FAILED));

        own.expire(JobStatus.FAILED, own.now().minusSeconds(600));
        assertThat(own.expire(JobStatus.SUCCEEDED, own.now().plusSeconds(1))).isFalse();

        assertThat(own.list(JobQuery.all()))
                .extracting(JobState::id)
                .containsExactlyInAnyOrder(name("failed"), name("running"));
        assertThat(own.cancel(name("foreign"))).isFalse();
        assertThat(state("done").status()).isEqualTo(JobStatus.SUCCEEDED);
        assertThat(own.saveSchedule(null, schedule(Instant.EPOCH, 1), null)).isTrue();
        assertThat(store.findSchedule(name(AWKWARD))).isEmpty();
    }

    @Check
    void ofRacingChangesToAScheduleOneWinsAndOnlyItsRunIsStored() {
        Instant tick = Instant.parse("2100-01-01T02:15:00Z");
        StoredSchedule first = schedule(tick, 1);
        assertThat(store.saveSchedule(null, first, null)).isTrue();
        assertThat(other.saveSchedule(null, schedule(null, 2), job("lost"))).isFalse();
        assertThat(other.schedules(tick)).contains(first);
        assertThat(other.schedules(tick.minusSeconds(1))).doesNotContain(first);

        List<Boolean> saved = IntStream.range(0, 4)
                .mapToObj(i -> CompletableFuture.supplyAsync(
                        () -> (i % 2 == 0 ? store : other).saveSchedule(first, schedule(null, 10 + i), job("run" + i)),
                        OWN_THREAD))
                .toList()
                .stream()
                .map(CompletableFuture::join)
                .toList();

        assertThat(saved).containsOnlyOnce(true);
        StoredSchedule paused = schedule(null, 10 + saved.indexOf(true));
        assertThat(claim(store, 9)).extracting(JobClaim::id).containsExactly(name("run" + saved.indexOf(true)));
        assertThat(other.schedules(null)).contains(paused);
        assertThat(other.schedules(tick)).doesNotContain(paused);
        assertThat(other.deleteSchedule(name(AWKWARD))).isTrue();
        assertThat(store.deleteSchedule(name(AWKWARD))).isFalse();
        assertThat(store.saveSchedule(paused, first, null)).isFalse();
    }

    private StoredSchedule schedule(@Nullable Instant tick, long revision) {
        JobSchedule state = new JobSchedule(
                name(AWKWARD), type, "15 2 * * *", ZoneId.of("Europe/Berlin"), tick, tick == null ? "last" : null);
        return new StoredSchedule(state, AWKWARD, tick == null, revision);
    }
}

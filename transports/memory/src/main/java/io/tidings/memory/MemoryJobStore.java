package io.tidings.memory;

import static java.util.Objects.requireNonNullElse;

import io.tidings.jobs.JobProgress;
import io.tidings.jobs.JobQuery;
import io.tidings.jobs.JobState;
import io.tidings.jobs.JobStatus;
import io.tidings.spi.IJobRuntimeStore;
import io.tidings.spi.ITransaction;
import io.tidings.spi.ITransportContext;
import io.tidings.spi.JobClaim;
import io.tidings.spi.JobOutcome;
import io.tidings.spi.NewJob;
import io.tidings.spi.StoredSchedule;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One application's view of a {@link JobTable}. Due times follow the application's clock. */
final class MemoryJobStore implements IJobRuntimeStore {
    /** The clock can jump, and looking costs next to nothing. */
    private static final Duration POLLING_INTERVAL = Duration.ofMillis(50);

    private final ITransportContext context;
    private final Duration leaseDuration;
    private final Supplier<MemoryBroker> broker;

    MemoryJobStore(ITransportContext context, Duration leaseDuration, Supplier<MemoryBroker> broker) {
        this.context = context;
        this.leaseDuration = leaseDuration;
        this.broker = broker;
    }

    @Override
    public Duration leaseDuration() {
        return leaseDuration;
    }

    @Override
    public Duration pollingInterval() {
        return POLLING_INTERVAL;
    }

    @Override
    public Instant now() {
        return context.clock().instant();
    }

    @Override
    public Set<String> submit(List<NewJob> jobs) {
        Instant now = now();
        Function<JobTable, Set<String>> add = table -> idsOf(jobs, job -> !table.add(job, now));
        return atCommit(add, table -> idsOf(jobs, job -> table.jobs.containsKey(job.id())));
    }

    @Override
    public Runnable watch(String type, Runnable listener) {
        change(table -> table.listeners(type).add(listener));
        return () -> change(table -> table.listeners(type).remove(listener));
    }

    @Override
    public Map<String, Instant> nextDue(Set<String> types, Instant horizon) {
        return locked(table -> types.stream()
                .flatMap(type -> table.queued(type).stream().limit(1))
                .filter(job -> !job.dueAt.isAfter(horizon))
                .collect(Collectors.toMap(job -> job.submitted.type(), job -> job.dueAt)));
    }

    @Override
    public List<JobClaim> claim(String type, int maxJobs, long maxCharacters) {
        return locked(table -> {
            Instant now = now();
            NavigableSet<MemoryJob> queue = table.queued(type);
            List<JobClaim> claims = new ArrayList<>();
            long room = maxCharacters;
            while (claims.size() < maxJobs
                    && room > 0
                    && !queue.isEmpty()
                    && !queue.first().dueAt.isAfter(now)) {
                MemoryJob job = queue.first();
                table.move(job, JobStatus.RUNNING, job.dueAt, now);
                job.token = table.nextNumber();
                job.claims++;
                job.startedAt = now;
                extend(job);
                claims.add(job.claim());
                room -= job.submitted.arguments().length();
            }
            return claims;
        });
    }

    @Override
    public List<JobClaim> renew(List<JobClaim> claims) {
        return locked(table -> ifHeld(table, claims, claim -> claim, (claim, job) -> extend(job)));
    }

    @Override
    public List<JobClaim> settle(List<JobOutcome> outcomes) {
        context.transaction().ifPresent(open -> open.afterRollback(() -> change(table -> pin(table, outcomes, false))));
        return atCommit(
                table -> ifHeld(table, outcomes, JobOutcome::claim, (outcome, job) -> settle(table, job, outcome)),
                table -> pin(table, outcomes, true));
    }

    @Override
    public List<JobClaim> release(List<JobClaim> claims) {
        return locked(table -> ifHeld(table, claims, claim -> claim, (claim, job) -> {
            if (!job.pinned) {
                job.claims--;
                table.move(job, JobStatus.QUEUED, job.dueAt, now());
            }
        }));
    }

    @Override
    public void reclaim(Set<String> types) {
        long time = System.nanoTime();
        change(table -> table.running.stream()
                .filter(job -> job.leaseEnd - time < 0 && !job.pinned && types.contains(job.submitted.type()))
                .toList()
                .forEach(job -> table.move(job, JobStatus.QUEUED, job.dueAt, now())));
    }

    @Override
    public void report(JobClaim claim, JobProgress progress) {
        change(table -> ifHeld(table, List.of(claim), held -> held, (held, job) -> job.progress = progress));
    }

    @Override
    public Map<String, Long> cancelRequests() {
        return locked(table -> table.running.stream()
                .filter(job -> job.cancelRequested)
                .collect(Collectors.toMap(job -> job.submitted.id(), job -> job.token)));
    }

    @Override
    public boolean cancel(String id) {
        return atCommit(
                table -> cancel(table, id),
                table -> find(id).filter(job -> !job.status().isFinished()).isPresent());
    }

    @Override
    public boolean retry(String id) {
        return locked(table -> {
            MemoryJob job = table.jobs.get(id);
            if (job == null || !job.status.isFinished() || job.status == JobStatus.SUCCEEDED) {
                return false;
            }
            job.cancelRequested = false;
            settle(
                    table,
                    job,
                    new JobOutcome(job.claim(), JobStatus.QUEUED, Duration.ZERO, 0, false, JobProgress.NONE, null));
            return true;
        });
    }

    @Override
    public Optional<JobState> find(String id) {
        return locked(table -> Optional.ofNullable(table.jobs.get(id)).map(MemoryJob::state));
    }

    @Override
    public List<JobState> list(JobQuery query) {
        return locked(table -> {
            List<MemoryJob> matches = matches(table, query).collect(Collectors.toCollection(ArrayList::new));
            Collections.reverse(matches);
            return matches.stream()
                    .skip(query.offset())
                    .limit(query.limit())
                    .map(MemoryJob::state)
                    .toList();
        });
    }

    @Override
    public Map<JobStatus, Long> counts(JobQuery query) {
        return locked(table ->
                matches(table, query).collect(Collectors.groupingBy(job -> job.status, Collectors.counting())));
    }

    @Override
    public boolean expire(JobStatus status, Instant finishedBefore) {
        change(table -> table.expire(status, finishedBefore));
        return false;
    }

    @Override
    public List<StoredSchedule> schedules(@Nullable Instant horizon) {
        return locked(table -> table.schedules.values().stream()
                .filter(schedule -> horizon == null
                        || !requireNonNullElse(schedule.state().nextTick(), Instant.MAX)
                                .isAfter(horizon))
                .toList());
    }

    @Override
    public Optional<StoredSchedule> findSchedule(String name) {
        return locked(table -> Optional.ofNullable(table.schedules.get(name)));
    }

    @Override
    public boolean saveSchedule(@Nullable StoredSchedule replaced, StoredSchedule schedule, @Nullable NewJob run) {
        return locked(table -> {
            if (!Objects.equals(replaced, table.schedules.get(schedule.state().name()))) {
                return false;
            }
            table.schedules.put(schedule.state().name(), schedule);
            if (run != null) {
                table.add(run, now());
            }
            return true;
        });
    }

    @Override
    public boolean deleteSchedule(String name) {
        return locked(table -> table.schedules.remove(name) != null);
    }

    private void extend(MemoryJob job) {
        job.leaseEnd = System.nanoTime() + leaseDuration.toNanos();
    }

    private void settle(JobTable table, MemoryJob job, JobOutcome outcome) {
        Instant now = now();
        job.claims = 0;
        job.failedAttempts = outcome.failedAttempts();
        job.isolated = outcome.isolated();
        job.progress = outcome.progress();
        job.failure = outcome.failure() == null ? job.failure : outcome.failure();
        table.move(job, outcome.status(), outcome.status().isFinished() ? job.dueAt : now.plus(outcome.delay()), now);
    }

    private boolean cancel(JobTable table, String id) {
        MemoryJob job = table.jobs.get(id);
        if (job == null || job.status.isFinished()) {
            return false;
        }
        job.cancelRequested = true;
        if (job.status == JobStatus.QUEUED) {
            table.move(job, JobStatus.CANCELLED, job.dueAt, now());
        }
        return true;
    }

    private static List<JobClaim> pin(JobTable table, List<JobOutcome> outcomes, boolean pinned) {
        return ifHeld(table, outcomes, JobOutcome::claim, (outcome, job) -> job.pinned = pinned);
    }

    /** Acts on each item whose claim is good, and returns the other claims. */
    private static <T> List<JobClaim> ifHeld(
            JobTable table, List<T> items, Function<T, JobClaim> claimOf, BiConsumer<T, MemoryJob> action) {
        List<JobClaim> stale = new ArrayList<>();
        for (T item : items) {
            JobClaim claim = claimOf.apply(item);
            MemoryJob job = table.jobs.get(claim.id());
            if (job != null && job.status == JobStatus.RUNNING && job.token == claim.token()) {
                action.accept(item, job);
            } else {
                stale.add(claim);
            }
        }
        return stale;
    }

    private static Stream<MemoryJob> matches(JobTable table, JobQuery query) {
        return table.jobs.values().stream().filter(job -> job.matches(query));
    }

    private static Set<String> idsOf(List<NewJob> jobs, Predicate<NewJob> test) {
        return jobs.stream().filter(test).map(NewJob::id).collect(Collectors.toSet());
    }

    /** Makes a change now, or in a transaction at its commit, in which case the forecast gives the answer. */
    private <T> T atCommit(Function<JobTable, T> action, Function<JobTable, T> forecast) {
        Optional<ITransaction> transaction = context.transaction();
        transaction.ifPresent(open -> open.afterCommit(() -> locked(action)));
        return locked(transaction.isPresent() ? forecast : action);
    }

    private void change(Consumer<JobTable> action) {
        locked(table -> {
            action.accept(table);
            return true;
        });
    }

    private <T> T locked(Function<JobTable, T> action) {
        JobTable table =
                broker.get().jobTables.computeIfAbsent(context.service().orElse(""), service -> new JobTable());
        synchronized (table) {
            return action.apply(table);
        }
    }
}

package io.tidings.memory;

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
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One application's view of a {@link JobTable}: under its lock, by the application's clock and in its transactions. */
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
        return atCommit(add, table -> idsOf(jobs, job -> table.find(job.id()).isPresent()));
    }

    @Override
    public Runnable watch(String type, Runnable listener) {
        change(table -> table.listeners(type).add(listener));
        return () -> change(table -> table.listeners(type).remove(listener));
    }

    @Override
    public Map<String, Instant> nextDue(Set<String> types, Instant horizon) {
        return locked(table -> types.stream()
                .flatMap(type -> table.firstQueued(type).stream())
                .filter(job -> !job.dueAt.isAfter(horizon))
                .collect(Collectors.toMap(job -> job.submitted.type(), job -> job.dueAt)));
    }

    @Override
    public List<JobClaim> claim(String type, int maxJobs, long maxCharacters) {
        return locked(table -> table.claim(type, maxJobs, maxCharacters, now(), leaseEnd()));
    }

    @Override
    public List<JobClaim> renew(List<JobClaim> claims) {
        return locked(table -> table.ifHeld(claims, job -> job.leaseEnd = leaseEnd()));
    }

    @Override
    public List<JobClaim> settle(List<JobOutcome> outcomes) {
        context.transaction().ifPresent(open -> open.afterRollback(() -> change(table -> pin(table, outcomes, false))));
        return atCommit(table -> table.settle(outcomes, now()), table -> pin(table, outcomes, true));
    }

    @Override
    public List<JobClaim> release(List<JobClaim> claims) {
        return locked(table -> table.release(claims, now()));
    }

    @Override
    public void reclaim(Set<String> types) {
        change(table -> table.reclaim(types, now()));
    }

    @Override
    public void report(JobClaim claim, JobProgress progress) {
        change(table -> table.ifHeld(List.of(claim), job -> job.progress = progress));
    }

    @Override
    public Map<String, Long> cancelRequests() {
        return locked(table -> table.running()
                .filter(job -> job.cancelRequested)
                .collect(Collectors.toMap(job -> job.submitted.id(), job -> job.token)));
    }

    @Override
    public boolean cancel(String id) {
        return atCommit(
                table -> table.cancel(id, now()),
                table -> table.find(id).filter(job -> !job.status.isFinished()).isPresent());
    }

    @Override
    public boolean retry(String id) {
        return locked(table -> table.retry(id, now()));
    }

    @Override
    public Optional<JobState> find(String id) {
        return locked(table -> table.find(id).map(MemoryJob::state));
    }

    @Override
    public List<JobState> list(JobQuery query) {
        return locked(table -> {
            List<MemoryJob> matches = table.matching(query).collect(Collectors.toCollection(ArrayList::new));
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
                table.matching(query).collect(Collectors.groupingBy(job -> job.status, Collectors.counting())));
    }

    @Override
    public boolean expire(JobStatus status, Instant finishedBefore) {
        change(table -> table.expire(status, finishedBefore));
        return false;
    }

    @Override
    public List<StoredSchedule> schedules(@Nullable Instant horizon) {
        return locked(table -> table.schedules.dueBy(horizon));
    }

    @Override
    public Optional<StoredSchedule> findSchedule(String name) {
        return locked(table -> table.schedules.find(name));
    }

    @Override
    public boolean saveSchedule(@Nullable StoredSchedule replaced, StoredSchedule schedule, @Nullable NewJob run) {
        return locked(table -> {
            boolean saved = table.schedules.replace(replaced, schedule);
            if (saved && run != null) {
                table.add(run, now());
            }
            return saved;
        });
    }

    @Override
    public boolean deleteSchedule(String name) {
        return locked(table -> table.schedules.delete(name));
    }

    private long leaseEnd() {
        return System.nanoTime() + leaseDuration.toNanos();
    }

    private static List<JobClaim> pin(JobTable table, List<JobOutcome> outcomes, boolean pinned) {
        return table.ifHeld(outcomes.stream().map(JobOutcome::claim).toList(), job -> job.pinned = pinned);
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

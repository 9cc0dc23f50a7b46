package io.tidings.sql;

import io.tidings.jobs.JobProgress;
import io.tidings.jobs.JobQuery;
import io.tidings.jobs.JobState;
import io.tidings.jobs.JobStatus;
import io.tidings.spi.IJobRuntimeStore;
import io.tidings.spi.JobClaim;
import io.tidings.spi.JobOutcome;
import io.tidings.spi.NewJob;
import io.tidings.spi.StoredSchedule;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Keeps the {@link TransportJob}s and {@link TransportJobSchedule}s of one service. */
final class SqlJobStore implements IJobRuntimeStore {
    private final Database database;
    private final SqlSettings settings;
    private final Wakeups wakeups;
    private final JobKeys keys;
    private final JobQueries queries;
    private final JobSchedules schedules;
    private final PortableJobDialect portable;
    private final IJobDialect onPostgres;

    SqlJobStore(Database database, SqlSettings settings, Wakeups wakeups, JobKeys keys) {
        this.database = database;
        this.settings = settings;
        this.wakeups = wakeups;
        this.keys = keys;
        this.queries = new JobQueries(keys);
        this.schedules = new JobSchedules(keys);
        this.portable = new PortableJobDialect(keys, settings);
        this.onPostgres =
                settings.dialect() == SqlSettings.Dialect.AUTO ? new PostgresJobDialect(keys, settings) : portable;
    }

    @Override
    public Duration leaseDuration() {
        return settings.lockDuration();
    }

    @Override
    public Duration pollingInterval() {
        return settings.pollingInterval();
    }

    @Override
    public Instant now() {
        return Micros.toInstant(database.run(Session::now));
    }

    @Override
    public Set<String> submit(List<NewJob> jobs) {
        List<List<NewJob>> chunks = Session.chunks(jobs);
        Set<String> taken = database.store(session -> {
            if (chunks.size() > 1) {
                session.begin();
            }
            Set<String> ids = new HashSet<>();
            for (List<NewJob> chunk : chunks) {
                ids.addAll(dialect().submit(session, chunk));
            }
            return ids;
        });
        jobs.stream().map(NewJob::type).distinct().forEach(this::signal);
        return taken;
    }

    @Override
    public Runnable watch(String type, Runnable listener) {
        wakeups.watch(keys.typeId(type), listener);
        wakeups.listen();
        return () -> wakeups.unwatch(keys.typeId(type), listener);
    }

    @Override
    public Map<String, Instant> nextDue(Set<String> types, Instant horizon) {
        Map<Long, String> byId = byId(types);
        Map<String, Instant> due = new HashMap<>();
        database.run(session -> dialect().nextDue(session, byId.keySet(), Micros.of(horizon)))
                .forEach((id, time) -> due.put(byId.get(id), Micros.toInstant(time)));
        return due;
    }

    @Override
    public List<JobClaim> claim(String type, int maxJobs, long maxCharacters) {
        return database.run(session -> dialect().claim(session, keys.typeId(type), maxJobs, maxCharacters));
    }

    @Override
    public List<JobClaim> renew(List<JobClaim> claims) {
        return database.run(session -> dialect().renew(session, claims));
    }

    @Override
    public List<JobClaim> settle(List<JobOutcome> outcomes) {
        return database.run(session -> dialect().settle(session, outcomes));
    }

    @Override
    public List<JobClaim> release(List<JobClaim> claims) {
        return database.run(session -> portable.release(session, claims));
    }

    @Override
    public void reclaim(Set<String> types) {
        database.run(session -> {
            dialect().reclaim(session, byId(types).keySet());
            return true;
        });
    }

    @Override
    public void report(JobClaim claim, JobProgress progress) {
        database.run(session -> {
            portable.report(session, claim, progress);
            return true;
        });
    }

    @Override
    public Map<String, Long> cancelRequests() {
        return database.run(queries::cancelRequests);
    }

    @Override
    public boolean cancel(String id) {
        return database.store(session -> portable.cancel(session, id));
    }

    @Override
    public boolean retry(String id) {
        Optional<JobState> queued =
                database.store(session -> portable.retry(session, id) ? queries.find(session, id) : Optional.empty());
        queued.ifPresent(job -> signal(job.type()));
        return queued.isPresent();
    }

    @Override
    public Optional<JobState> find(String id) {
        return database.run(session -> queries.find(session, id));
    }

    @Override
    public List<JobState> list(JobQuery query) {
        return database.runAtLength(session -> queries.list(session, query));
    }

    @Override
    public Map<JobStatus, Long> counts(JobQuery query) {
        return database.runAtLength(session -> queries.counts(session, query));
    }

    @Override
    public boolean expire(JobStatus status, Instant finishedBefore) {
        String rows = "TransportJob e where e.serviceId = ?1 and e.status = ?2 and e.finishedAt < ?3";
        return database.run(session ->
                Housekeeping.deleteSome(session, rows, keys.serviceId(), status.name(), Micros.of(finishedBefore)));
    }

    @Override
    public List<StoredSchedule> schedules(@Nullable Instant horizon) {
        return database.run(session -> schedules.dueBy(session, horizon));
    }

    @Override
    public Optional<StoredSchedule> findSchedule(String name) {
        return database.run(session -> schedules.find(session, name));
    }

    @Override
    public boolean saveSchedule(@Nullable StoredSchedule replaced, StoredSchedule schedule, @Nullable NewJob run) {
        boolean saved = database.store(session -> {
            boolean current = schedules.replace(session, replaced, schedule);
            if (current && run != null) {
                dialect().submit(session, List.of(run));
            }
            return current;
        });
        if (saved && run != null) {
            signal(run.type());
        }
        return saved;
    }

    @Override
    public boolean deleteSchedule(String name) {
        return database.store(session -> schedules.delete(session, name));
    }

    private IJobDialect dialect() {
        return database.product() == Product.POSTGRESQL ? onPostgres : portable;
    }

    private void signal(String type) {
        wakeups.signal(keys.typeId(type));
    }

    private Map<Long, String> byId(Set<String> types) {
        return types.stream().collect(Collectors.toMap(keys::typeId, type -> type));
    }
}

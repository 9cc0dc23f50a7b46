package io.tidings.sql;

import io.tidings.spi.JobClaim;
import io.tidings.spi.JobOutcome;
import io.tidings.spi.NewJob;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Does each operation in one set-based statement. The functions that it calls are in the schema file. */
final class PostgresJobDialect implements IJobDialect {
    private static final String SUBMIT = """
            with job as (
                select *, coalesce(run_at, tidings_now() + delay) as due_at
                from unnest(?::text[], ?::int8[], ?::text[], ?::text[], ?::text[], ?::int8[], ?::int8[])
                    j(id, type_id, job_type, schedule_name, arguments, run_at, delay)),
            stored as (
                %s
                select id, ?, type_id, job_type, schedule_name, arguments, length(arguments), tidings_now(), due_at, due_at,
                    false, false, 'QUEUED', 0, 0, 0, ''
                from job
                on conflict do nothing
                returning id)
            select id from job except select id from stored""".formatted(PortableJobDialect.INSERT_INTO);

    private static final String NEXT_DUE = """
            select t.id, first.due_at from unnest(?::int8[]) t(id), lateral (
                select due_at from tidings_job where status = 'QUEUED' and type_id = t.id and due_at <= ?
                order by due_at limit 1) first""";

    private final JobKeys keys;
    private final long leaseDuration;

    private record Claimed(JobClaim claim, long dueAt) {}

    PostgresJobDialect(JobKeys keys, SqlSettings settings) {
        this.keys = keys;
        this.leaseDuration = Micros.of(settings.lockDuration());
    }

    @Override
    public List<String> submit(Session session, List<NewJob> jobs) throws SQLException {
        Map<String, Long> typeIds = new HashMap<>();
        return session.query(
                SUBMIT,
                row -> JobKeys.idOf(row.getString(1)),
                texts(jobs, job -> keys.of(job.id())),
                jobs.stream()
                        .mapToLong(job -> typeIds.computeIfAbsent(job.type(), keys::typeId))
                        .toArray(),
                texts(jobs, NewJob::type),
                jobs.stream().map(NewJob::schedule).toArray(String[]::new),
                texts(jobs, NewJob::arguments),
                jobs.stream()
                        .map(job -> job.runAt() == null ? null : Micros.of(job.runAt()))
                        .toArray(Long[]::new),
                jobs.stream().mapToLong(job -> Micros.of(job.delay())).toArray(),
                keys.serviceId());
    }

    @Override
    public Map<Long, Long> nextDue(Session session, Set<Long> typeIds, long horizon) throws SQLException {
        return session
                .query(NEXT_DUE, row -> Map.entry(row.getLong(1), row.getLong(2)), numbers(typeIds), horizon)
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    @Override
    public List<JobClaim> claim(Session session, long typeId, int maxJobs, long maxCharacters) throws SQLException {
        long token = Receipt.newLease();
        List<Claimed> claimed = session.query(
                "select * from tidings_claim_jobs(?, ?, ?, ?, ?)",
                row -> new Claimed(
                        new JobClaim(
                                JobKeys.idOf(row.getString(1)),
                                token,
                                row.getString(2),
                                Micros.toInstant(row.getLong(3)),
                                row.getInt(4),
                                row.getInt(5),
                                row.getBoolean(6)),
                        row.getLong(7)),
                typeId,
                token,
                leaseDuration,
                maxJobs,
                maxCharacters);
        return claimed.stream()
                .sorted(Comparator.comparingLong(Claimed::dueAt))
                .map(Claimed::claim)
                .toList();
    }

    @Override
    public List<JobClaim> renew(Session session, List<JobClaim> claims) throws SQLException {
        return session.query(
                "select tidings_renew_jobs(?::text[], ?, ?)",
                row -> claims.get(row.getInt(1) - 1),
                texts(claims, claim -> keys.of(claim.id())),
                claims.stream().mapToLong(JobClaim::token).toArray(),
                leaseDuration);
    }

    @Override
    public List<JobClaim> settle(Session session, List<JobOutcome> outcomes) throws SQLException {
        return session.query(
                "select tidings_settle_jobs(?::text[], ?, ?::text[], ?, ?, ?, ?, ?::text[], ?::text[])",
                row -> outcomes.get(row.getInt(1) - 1).claim(),
                texts(outcomes, outcome -> keys.of(outcome.claim().id())),
                outcomes.stream().mapToLong(outcome -> outcome.claim().token()).toArray(),
                texts(outcomes, outcome -> outcome.status().name()),
                outcomes.stream()
                        .mapToLong(outcome -> Micros.of(outcome.delay()))
                        .toArray(),
                outcomes.stream().mapToInt(JobOutcome::failedAttempts).toArray(),
                outcomes.stream().map(JobOutcome::isolated).toArray(Boolean[]::new),
                outcomes.stream()
                        .mapToInt(outcome -> outcome.progress().percent())
                        .toArray(),
                texts(outcomes, outcome -> outcome.progress().message()),
                outcomes.stream().map(JobOutcome::failure).toArray(String[]::new));
    }

    @Override
    public void reclaim(Session session, Set<Long> typeIds) throws SQLException {
        session.query("select tidings_reclaim_jobs(?)", row -> true, (Object) numbers(typeIds));
    }

    private static <T> String[] texts(List<T> items, Function<T, String> text) {
        return items.stream().map(text).toArray(String[]::new);
    }

    private static long[] numbers(Set<Long> ids) {
        return ids.stream().mapToLong(id -> id).toArray();
    }
}

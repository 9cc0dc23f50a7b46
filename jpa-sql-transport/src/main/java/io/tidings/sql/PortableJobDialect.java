package io.tidings.sql;

import static java.util.Objects.requireNonNullElse;

import io.tidings.jobs.JobProgress;
import io.tidings.spi.JobClaim;
import io.tidings.spi.JobOutcome;
import io.tidings.spi.NewJob;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Works on the entity, with no lock but those that an update takes. It also has the rarer changes of status, which every
 * database does this way.
 */
final class PortableJobDialect implements IJobDialect {
    /** Native, because a duplicate that is inserted through JPA would spoil the application's transaction. */
    static final String INSERT_INTO = """
            insert into tidings_job (
                id, service_id, type_id, job_type, schedule_name, arguments, arguments_size, created_at, scheduled_for, due_at,
                isolated, cancel_requested, status, claims, failed_attempts, progress, progress_message)""";

    private static final String END_LEASE = "update TransportJob j set j.lease = null, j.leaseUntil = null, ";

    private final JobKeys keys;
    private final long leaseDuration;

    PortableJobDialect(JobKeys keys, SqlSettings settings) {
        this.keys = keys;
        this.leaseDuration = Micros.of(settings.lockDuration());
    }

    @Override
    public List<String> submit(Session session, List<NewJob> jobs) throws SQLException {
        session.begin();
        List<String> taken = new ArrayList<>();
        for (NewJob job : jobs) {
            long due = job.runAt() == null ? session.now() + Micros.of(job.delay()) : Micros.of(job.runAt());
            if (!session.insertIfAbsent(
                    INSERT_INTO + " values (?, ?, ?, ?, nullif(?, ''), ?, ?, ?, ?, ?, ?, ?, 'QUEUED', 0, 0, 0, '')",
                    keys.of(job.id()),
                    keys.serviceId(),
                    keys.typeId(job.type()),
                    job.type(),
                    requireNonNullElse(job.schedule(), ""),
                    job.arguments(),
                    job.arguments().length(),
                    session.now(),
                    due,
                    due,
                    false,
                    false)) {
                taken.add(job.id());
            }
        }
        return taken;
    }

    @Override
    public Map<Long, Long> nextDue(Session session, Set<Long> typeIds, long horizon) throws SQLException {
        String jpql = """
                select j.typeId, min(j.dueAt) from TransportJob j
                where j.typeId in ?1 and j.status = 'QUEUED' and j.dueAt <= ?2 group by j.typeId""";
        return session.select(Object[].class, jpql, List.copyOf(typeIds), horizon).getResultList().stream()
                .collect(Collectors.toMap(row -> (Long) row[0], row -> ((Number) row[1]).longValue()));
    }

    /** Selects ids, sets a token on those that are still queued, and selects what has the token. */
    @Override
    public List<JobClaim> claim(Session session, long typeId, int maxJobs, long maxCharacters) throws SQLException {
        String take = """
                update TransportJob j
                set j.status = 'RUNNING', j.lease = ?2, j.leaseUntil = ?3, j.startedAt = ?4, j.claims = j.claims + 1
                where j.id in ?1 and j.lease is null and j.finishedAt is null and j.dueAt <= ?4""";
        String taken = "select j from TransportJob j where j.id in ?1 and j.lease = ?2 order by j.dueAt, j.id";
        long token = Receipt.newLease();
        List<JobClaim> claims = new ArrayList<>();
        List<String> due;
        do {
            due = dueKeys(session, typeId, maxJobs, maxCharacters);
            for (List<String> chunk : Session.chunks(due)) {
                session.change(take, chunk, token, session.now() + leaseDuration, session.now());
                for (TransportJob job :
                        session.select(TransportJob.class, taken, chunk, token).getResultList()) {
                    Instant first = Micros.toInstant(job.scheduledFor);
                    claims.add(new JobClaim(
                            JobKeys.idOf(job.id),
                            token,
                            job.arguments,
                            first,
                            job.failedAttempts,
                            job.claims,
                            job.isolated));
                }
                session.entities().clear();
            }
        } while (claims.isEmpty() && !due.isEmpty()); // another node was quicker, and there may be more
        return claims;
    }

    /** This also locks the rows that are held, so that what follows in the session need not ask again. */
    @Override
    public List<JobClaim> renew(Session session, List<JobClaim> claims) throws SQLException {
        String extend = "update TransportJob j set j.leaseUntil = ?3 where j.id in ?1 and j.lease = ?2";
        String extended = "select j.id from TransportJob j where j.id in ?1 and j.lease = ?2";
        List<JobClaim> stale = new ArrayList<>();
        for (List<JobClaim> chunk : chunksBy(claims, JobClaim::token)) {
            long token = chunk.get(0).token();
            if (session.change(extend, keys.of(chunk), token, session.now() + leaseDuration) < chunk.size()) {
                List<String> held = session.select(String.class, extended, keys.of(chunk), token)
                        .getResultList();
                chunk.stream()
                        .filter(claim -> !held.contains(keys.of(claim.id())))
                        .forEach(stale::add);
            }
        }
        return stale;
    }

    @Override
    public List<JobClaim> settle(Session session, List<JobOutcome> outcomes) throws SQLException {
        List<JobClaim> stale =
                renew(session, outcomes.stream().map(JobOutcome::claim).toList());
        for (List<JobOutcome> alike : chunksBy(outcomes, PortableJobDialect::valuesOf)) {
            JobOutcome outcome = alike.get(0);
            boolean finished = outcome.status().isFinished();
            List<String> ids = keys.of(alike.stream().map(JobOutcome::claim).toList());
            List<Object> parameters = new ArrayList<>(List.of(
                    ids,
                    outcome.claim().token(),
                    outcome.status().name(),
                    finished ? session.now() : session.now() + Micros.of(outcome.delay()),
                    outcome.failedAttempts(),
                    outcome.isolated(),
                    outcome.progress().percent(),
                    outcome.progress().message()));
            Optional.ofNullable(outcome.failure()).ifPresent(parameters::add);
            session.change(
                    END_LEASE + "j.claims = 0, j.status = ?3, " + (finished ? "j.finishedAt" : "j.dueAt") + " = ?4,"
                            + " j.failedAttempts = ?5, j.isolated = ?6, j.progress = ?7, j.progressMessage = ?8"
                            + (outcome.failure() == null ? "" : ", j.failure = ?9")
                            + " where j.id in ?1 and j.lease = ?2",
                    parameters.toArray());
            if (!finished) {
                cancelIfAsked(session, ids);
            }
        }
        return stale;
    }

    @Override
    public void reclaim(Session session, Set<Long> typeIds) throws SQLException {
        String lapsed =
                "select j.id from TransportJob j where j.typeId in ?1 and j.status = 'RUNNING' and j.leaseUntil < ?2";
        for (List<String> ids : Session.chunks(session.select(String.class, lapsed, List.copyOf(typeIds), session.now())
                .getResultList())) {
            session.change(
                    END_LEASE + "j.status = 'QUEUED' where j.id in ?1 and j.leaseUntil < ?2", ids, session.now());
            cancelIfAsked(session, ids);
        }
    }

    List<JobClaim> release(Session session, List<JobClaim> claims) throws SQLException {
        List<JobClaim> stale = renew(session, claims);
        for (List<JobClaim> chunk : chunksBy(claims, JobClaim::token)) {
            session.change(
                    END_LEASE + "j.status = 'QUEUED', j.claims = j.claims - 1 where j.id in ?1 and j.lease = ?2",
                    keys.of(chunk),
                    chunk.get(0).token());
            cancelIfAsked(session, keys.of(chunk));
        }
        return stale;
    }

    void report(Session session, JobClaim claim, JobProgress progress) throws SQLException {
        session.change(
                "update TransportJob j set j.progress = ?3, j.progressMessage = ?4 where j.id = ?1 and j.lease = ?2",
                keys.of(claim.id()),
                claim.token(),
                progress.percent(),
                progress.message());
    }

    boolean cancel(Session session, String id) throws SQLException {
        String ask = "update TransportJob j set j.cancelRequested = true where j.id = ?1 and j.finishedAt is null";
        boolean unfinished = session.change(ask, keys.of(id)) > 0;
        cancelIfAsked(session, List.of(keys.of(id)));
        return unfinished;
    }

    boolean retry(Session session, String id) throws SQLException {
        String jpql = """
                update TransportJob j
                set j.status = 'QUEUED', j.dueAt = ?2, j.finishedAt = null, j.claims = 0, j.failedAttempts = 0,
                    j.isolated = false, j.cancelRequested = false, j.progress = 0, j.progressMessage = ''
                where j.id = ?1 and j.status in ('FAILED', 'CANCELLED')""";
        return session.change(jpql, keys.of(id), session.now()) > 0;
    }

    private static void cancelIfAsked(Session session, List<String> ids) throws SQLException {
        String jpql = """
                update TransportJob j set j.status = 'CANCELLED', j.finishedAt = ?2
                where j.id in ?1 and j.cancelRequested = true and j.lease is null and j.finishedAt is null""";
        session.change(jpql, ids, session.now());
    }

    private static List<String> dueKeys(Session session, long typeId, int maxJobs, long maxCharacters)
            throws SQLException {
        String jpql = """
                select j.id, j.argumentsSize from TransportJob j where j.typeId = ?1 and j.status = 'QUEUED' and j.dueAt <= ?2
                order by j.typeId, j.status, j.dueAt""";
        List<String> due = new ArrayList<>();
        long room = maxCharacters;
        for (Object[] row : session.select(Object[].class, jpql, typeId, session.now())
                .setMaxResults(maxJobs)
                .getResultList()) {
            if (room > 0) {
                due.add((String) row[0]);
                room -= (Integer) row[1];
            }
        }
        return due;
    }

    /** What outcomes must share for one statement to write them all, as those of a batch that succeeded do. */
    private static List<?> valuesOf(JobOutcome outcome) {
        return List.of(
                outcome.claim().token(),
                outcome.status(),
                outcome.delay(),
                outcome.failedAttempts(),
                outcome.isolated(),
                outcome.progress(),
                Optional.ofNullable(outcome.failure()));
    }

    private static <T> List<List<T>> chunksBy(List<T> items, Function<T, ?> shared) {
        return items.stream().collect(Collectors.groupingBy(shared)).values().stream()
                .flatMap(alike -> Session.chunks(alike).stream())
                .toList();
    }
}

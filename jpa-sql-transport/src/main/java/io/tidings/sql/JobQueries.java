package io.tidings.sql;

import io.tidings.jobs.JobProgress;
import io.tidings.jobs.JobQuery;
import io.tidings.jobs.JobState;
import io.tidings.jobs.JobStatus;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** Reads one service's {@link TransportJob}s, without the bulk of their arguments. */
final class JobQueries {
    private static final String NEWEST_FIRST = " order by j.createdAt desc, j.id desc";
    private static final String STATES = """
            select j.id, j.jobType, j.status, substring(j.arguments, 1, %d), j.scheduleName, j.createdAt, j.dueAt, j.startedAt,
                j.finishedAt, j.failedAttempts, j.progress, j.progressMessage, j.cancelRequested, j.failure
            from TransportJob j where j.id in ?1""".formatted(JobState.ARGUMENTS_SHOWN) + NEWEST_FIRST;

    private final JobKeys keys;

    JobQueries(JobKeys keys) {
        this.keys = keys;
    }

    Optional<JobState> find(Session session, String id) throws SQLException {
        return states(session, List.of(keys.of(id))).stream().findFirst();
    }

    /** Sorts ids alone, and reads only the rows on the page. */
    List<JobState> list(Session session, JobQuery query) throws SQLException {
        List<Object> parameters = new ArrayList<>();
        String jpql = "select j.id " + matches(query, parameters) + NEWEST_FIRST;
        return states(
                session,
                session.select(String.class, jpql, parameters.toArray())
                        .setFirstResult(query.offset())
                        .setMaxResults(query.limit())
                        .getResultList());
    }

    Map<JobStatus, Long> counts(Session session, JobQuery query) throws SQLException {
        List<Object> parameters = new ArrayList<>();
        String jpql = "select j.status, count(j.status) " + matches(query, parameters) + " group by j.status";
        return session.select(Object[].class, jpql, parameters.toArray()).getResultList().stream()
                .collect(Collectors.toMap(row -> JobStatus.valueOf((String) row[0]), row -> (Long) row[1]));
    }

    Map<String, Long> cancelRequests(Session session) throws SQLException {
        String jpql = """
                select j.id, j.lease from TransportJob j
                where j.serviceId = ?1 and j.status = 'RUNNING' and j.cancelRequested = true""";
        return session.select(Object[].class, jpql, keys.serviceId()).getResultList().stream()
                .collect(Collectors.toMap(row -> JobKeys.idOf((String) row[0]), row -> (Long) row[1]));
    }

    private String matches(JobQuery query, List<Object> parameters) {
        Map<String, Object> filters = new LinkedHashMap<>();
        filters.put("serviceId", keys.serviceId());
        Optional.ofNullable(query.status()).ifPresent(status -> filters.put("status", status.name()));
        Optional.ofNullable(query.type()).ifPresent(type -> filters.put("typeId", keys.typeId(type)));
        Optional.ofNullable(query.schedule()).ifPresent(schedule -> filters.put("scheduleName", schedule));
        StringJoiner jpql = new StringJoiner(" and ", "from TransportJob j where ", "");
        filters.forEach((field, value) -> {
            parameters.add(value);
            jpql.add("j." + field + " = ?" + parameters.size());
        });
        return jpql.toString();
    }

    private static List<JobState> states(Session session, List<String> ids) throws SQLException {
        List<JobState> states = new ArrayList<>();
        for (List<String> chunk : Session.chunks(ids)) {
            session.select(Object[].class, STATES, chunk).getResultList().forEach(row -> states.add(state(row)));
        }
        return states;
    }

    private static JobState state(Object[] row) {
        return new JobState(
                JobKeys.idOf((String) row[0]),
                (String) row[1],
                JobStatus.valueOf((String) row[2]),
                (String) row[3],
                (String) row[4],
                Micros.toInstant((Long) row[5]),
                Micros.toInstant((Long) row[6]),
                row[7] == null ? null : Micros.toInstant((Long) row[7]),
                row[8] == null ? null : Micros.toInstant((Long) row[8]),
                (Integer) row[9],
                new JobProgress((Integer) row[10], (String) row[11]),
                (Boolean) row[12],
                (String) row[13]);
    }
}

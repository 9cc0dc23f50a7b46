package io.tidings.sql;

import io.tidings.spi.IJobRuntimeStore;
import io.tidings.spi.JobClaim;
import io.tidings.spi.JobOutcome;
import io.tidings.spi.NewJob;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The job statements that run often. Each is the method of the same name in {@link IJobRuntimeStore}. */
interface IJobDialect {
    /** Stores at most one {@linkplain Session#chunks chunk}. */
    List<String> submit(Session session, List<NewJob> jobs) throws SQLException;

    Map<Long, Long> nextDue(Session session, Set<Long> typeIds, long horizon) throws SQLException;

    List<JobClaim> claim(Session session, long typeId, int maxJobs, long maxCharacters) throws SQLException;

    List<JobClaim> renew(Session session, List<JobClaim> claims) throws SQLException;

    List<JobClaim> settle(Session session, List<JobOutcome> outcomes) throws SQLException;

    void reclaim(Session session, Set<Long> typeIds) throws SQLException;
}

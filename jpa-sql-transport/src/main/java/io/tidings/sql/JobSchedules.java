package io.tidings.sql;

import io.tidings.spi.StoredSchedule;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads and writes one service's {@link TransportJobSchedule}s. */
final class JobSchedules {
    private final JobKeys keys;

    JobSchedules(JobKeys keys) {
        this.keys = keys;
    }

    /** Those whose next tick is no later than the horizon, or with none, all. */
    List<StoredSchedule> dueBy(Session session, @Nullable Instant horizon) throws SQLException {
        return horizon == null
                ? select(session, "s.serviceId = ?1", keys.serviceId())
                : select(session, "s.serviceId = ?1 and s.nextTick <= ?2", keys.serviceId(), Micros.of(horizon));
    }

    Optional<StoredSchedule> find(Session session, String name) throws SQLException {
        return select(session, "s.id = ?1", keys.of(name)).stream().findFirst();
    }

    /**
     * Returns false, and changes nothing, if what is stored is no longer what is to be replaced. Of two nodes that create
     * one schedule at once, the second fails on the key, is repeated, and then finds it.
     */
    boolean replace(Session session, @Nullable StoredSchedule replaced, StoredSchedule schedule) throws SQLException {
        String name = schedule.state().name();
        String revise = "update TransportJobSchedule s set s.revision = ?3 where s.id = ?1 and s.revision = ?2";
        if (replaced == null && find(session, name).isEmpty()) {
            session.persist(List.of(new TransportJobSchedule(keys, schedule)));
            return true;
        }
        if (replaced != null && session.change(revise, keys.of(name), replaced.revision(), schedule.revision()) > 0) {
            session.entities().merge(new TransportJobSchedule(keys, schedule));
            return true;
        }
        return false;
    }

    boolean delete(Session session, String name) throws SQLException {
        return session.change("delete from TransportJobSchedule s where s.id = ?1", keys.of(name)) > 0;
    }

    private static List<StoredSchedule> select(Session session, String condition, Object... parameters)
            throws SQLException {
        String jpql = "select s from TransportJobSchedule s where " + condition;
        return session.select(TransportJobSchedule.class, jpql, parameters).getResultList().stream()
                .map(TransportJobSchedule::toSchedule)
                .toList();
    }
}

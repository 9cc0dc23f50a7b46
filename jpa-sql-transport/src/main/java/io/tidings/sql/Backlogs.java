package io.tidings.sql;

import static java.util.Objects.requireNonNull;

import io.tidings.Address;
import io.tidings.SourceStatus;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Describes and moves what sources hold. */
final class Backlogs {
    private final Database database;
    private final Wakeups wakeups;

    Backlogs(Database database, Wakeups wakeups) {
        this.database = database;
        this.wakeups = wakeups;
    }

    List<SourceStatus> inspect(Set<Address.Source> known) {
        return database.run(session -> {
            long now = session.now();
            String messages = " from TransportMessage m where m.turnKey is null%s group by m.sourceId";
            Map<Long, Long> backlogs = bySource(session, "select m.sourceId, count(m)" + messages.formatted(""));
            Map<Long, Long> oldest = bySource(
                    session,
                    "select m.sourceId, min(m.dueAt)"
                            + messages.formatted(" and m.dueAt <= ?1 and (m.visibleAt is null or m.visibleAt <= ?1)"),
                    now);
            Map<Long, Long> parked =
                    bySource(session, "select d.sourceId, count(d) from TransportDeadLetter d group by d.sourceId");

            String sources = "select s from TransportSubscription s where s.name is not null order by s.consumedUntil";
            Map<Address.Source, SourceStatus> statuses = new TreeMap<>(Comparator.comparing(Object::toString));
            for (TransportSubscription row :
                    session.select(TransportSubscription.class, sources).getResultList()) {
                Address.Source source = TransportSubscription.source(row.topic, requireNonNull(row.name));
                Long dueAt = oldest.get(row.sourceId);
                if (row.expiresAt == null || known.contains(source)) {
                    statuses.put(
                            source,
                            new SourceStatus(
                                    source,
                                    backlogs.getOrDefault(row.sourceId, 0L),
                                    dueAt == null ? null : Micros.toDuration(now - dueAt),
                                    parked.getOrDefault(row.sourceId, 0L),
                                    Micros.toDuration(Math.max(0, now - row.consumedUntil))));
                }
            }
            return List.copyOf(statuses.values());
        });
    }

    long move(Address.Source from, Address.Source to) {
        long source = Fingerprints.of(from);
        long target = Fingerprints.of(to);
        long moved = database.runAtLength(session -> {
            Registry.require(session, from);
            Registry.require(session, to);
            if (source == target) {
                return 0L;
            }
            // A completion during the first pass can make an heir, which its followers must not leave behind.
            long count = moveIdle(session, source, target) + moveIdle(session, source, target);
            addTurns(session, target, true);
            return count;
        });
        wakeups.signal(target);
        return moved;
    }

    /** Adds a turn for each key with a due message and, if asked, for each message that is not due yet. */
    static int addTurns(Session session, long sourceId, boolean delayedToo) throws SQLException {
        String waiting = " from TransportMessage m where m.sourceId = ?1 and m.waitingKey is not null and m.dueAt ";
        List<Object[]> keys = new ArrayList<>(session.select(
                        Object[].class,
                        "select m.waitingKey, max(m.priority), min(m.dueAt)" + waiting + "<= ?2 group by m.waitingKey",
                        sourceId,
                        session.now())
                .getResultList());
        if (delayedToo) {
            keys.addAll(session.select(
                            Object[].class,
                            "select m.waitingKey, m.priority, m.dueAt" + waiting + "> ?2",
                            sourceId,
                            session.now())
                    .getResultList());
        }
        Rows.insert(
                session,
                keys.stream()
                        .map(key -> Rows.turn(sourceId, (Long) key[0], ((Number) key[1]).shortValue(), (Long) key[2]))
                        .toList());
        return keys.size();
    }

    private static long moveIdle(Session session, long source, long target) throws SQLException {
        freeKeys(session, source);
        // A scheduled message has a lease and no delivery, and its token goes on working. An ended lease must not.
        session.change("""
                update TransportMessage m set m.lease = null
                where m.sourceId = ?1 and m.lease is not null and m.deliveries > 0 and m.visibleAt <= ?2""", source, session.now());
        return session.change("""
                update TransportMessage m set m.sourceId = ?2
                where m.sourceId = ?1 and m.turnKey is null and m.heldKey is null and (m.lease is null or m.deliveries = 0)""", source, target);
    }

    /** Heirs and messages that wait for a retry give up their keys, which the target may hold, and keep their places. */
    private static void freeKeys(Session session, long sourceId) throws SQLException {
        long now = session.now();
        String idle = " where m.sourceId = ?1 and m.heldKey is not null and (m.lease is null or m.visibleAt <= ?2)";
        List<Object[]> keys = session.select(
                        Object[].class, "select m.heldKey, m.priority from TransportMessage m" + idle, sourceId, now)
                .getResultList();
        session.change(
                "update TransportMessage m set m.waitingKey = m.heldKey, m.heldKey = null, m.visibleAt = null, m.lease = null"
                        + idle,
                sourceId,
                now);
        Rows.insert(
                session,
                keys.stream()
                        .map(key -> Rows.turn(sourceId, (Long) key[0], (Short) key[1], now))
                        .toList());
    }

    private static Map<Long, Long> bySource(Session session, String jpql, Object... parameters) throws SQLException {
        return session.select(Object[].class, jpql, parameters).getResultList().stream()
                .collect(Collectors.toMap(row -> (Long) row[0], row -> (Long) row[1]));
    }
}

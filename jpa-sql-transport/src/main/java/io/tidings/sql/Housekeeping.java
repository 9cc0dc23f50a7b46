package io.tidings.sql;

import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** The chores that keep the tables tidy. Every node does them, and it does no harm when two do at once. */
final class Housekeeping {
    private static final int ROWS_AT_ONCE = 500;
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);

    private final Database database;
    private final Registry registry;
    private final Receivers receivers;
    private final Wakeups wakeups;

    Housekeeping(Database database, Registry registry, Receivers receivers, Wakeups wakeups) {
        this.database = database;
        this.registry = registry;
        this.receivers = receivers;
        this.wakeups = wakeups;
    }

    /**
     * Deletes a few hundred rows, so that no lock is held long, and returns whether more may be left.
     *
     * @param rows JPQL after {@code from}, for an entity {@code e} with an {@code id}, ending in a condition
     */
    static boolean deleteSome(Session session, String rows, Object... parameters) throws SQLException {
        List<Object> ids = session.select(Object.class, "select e.id from " + rows, parameters)
                .setMaxResults(ROWS_AT_ONCE)
                .getResultList();
        if (!ids.isEmpty()) {
            Object[] withIds = Arrays.copyOf(parameters, parameters.length + 1);
            withIds[parameters.length] = ids;
            session.change("delete from " + rows + " and e.id in ?" + withIds.length, withIds);
        }
        return ids.size() == ROWS_AT_ONCE;
    }

    void scheduleOn(Poller poller, Duration lockDuration, Duration deduplicationWindow) {
        repeat(
                poller,
                "Marking sources as consumed",
                lockDuration.dividedBy(3),
                () -> registry.beat(receivers.sourceIds()));
        repeat(poller, "Expiring temporary subscriptions", lockDuration, registry::expire);
        repeat(poller, "Deleting the messages of deleted sources", lockDuration.multipliedBy(10), this::deleteOrphans);
        repeat(poller, "Restarting stalled keys", lockDuration.multipliedBy(10), this::restartKeys);
        Duration pause = Collections.min(List.of(LONGEST_PAUSE, deduplicationWindow.plusSeconds(1)));
        poller.add("Pruning deduplication ids", pause, () -> pruneDeduplications() ? 0 : pause.toNanos());
    }

    private static void repeat(Poller poller, String name, Duration interval, Runnable work) {
        poller.add(name, interval, () -> {
            work.run();
            return TimeUnit.NANOSECONDS.convert(interval);
        });
    }

    private boolean pruneDeduplications() {
        return database.run(
                session -> deleteSome(session, "TransportDeduplication e where e.expiresAt <= ?1", session.now()));
    }

    /** A send can commit just after its source was deleted. This steps through the index from source to source. */
    private void deleteOrphans() {
        database.run(session -> {
            String next =
                    "select m.sourceId from TransportMessage m where m.sourceId > ?1 and m.visibleAt is not null order by m.sourceId";
            String unknown = "delete from TransportMessage m where m.sourceId = ?1"
                    + " and not exists (select s.id from TransportSubscription s where s.sourceId = ?1)";
            Optional<Long> source = session.first(Long.class, next, Long.MIN_VALUE);
            while (source.isPresent()) {
                long id = source.get();
                if (id != ScheduledMessages.PUBLISHES
                        && Registry.existing(session, List.of(id)).isEmpty()) {
                    session.change(unknown, id);
                }
                source = session.first(Long.class, next, id);
            }
            return true;
        });
    }

    /**
     * A key loses its turn if someone deletes the row that holds it by hand, or if the database's clock steps back.
     * Turns are added only to a source that has no turn or heir due, so they cannot pile up.
     */
    private void restartKeys() {
        String waiting = "select m.id from TransportMessage m where m.sourceId = ?1 and m.waitingKey is not null";
        String moving = "select m.id from TransportMessage m where m.sourceId = ?1 and m.visibleAt <= ?2"
                + " and (m.turnKey is not null or m.heldKey is not null)";
        Set<Long> sourceIds = new HashSet<>(receivers.sourceIds());
        sourceIds.add(ScheduledMessages.PUBLISHES);
        for (long sourceId : sourceIds) {
            if (database.run(
                    session -> session.first(Long.class, waiting, sourceId).isPresent()
                            && session.first(Long.class, moving, sourceId, session.now())
                                    .isEmpty()
                            && Backlogs.addTurns(session, sourceId, false) > 0)) {
                wakeups.signal(sourceId);
            }
        }
    }
}

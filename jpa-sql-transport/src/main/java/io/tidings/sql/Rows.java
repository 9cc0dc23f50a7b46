package io.tidings.sql;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;

/** What the dialects and the rarer operations all do with {@link TransportMessage} entities. */
final class Rows {
    private Rows() {}

    static void insert(Session session, long sourceId, List<NewRow> rows) throws SQLException {
        List<TransportMessage> created = new ArrayList<>();
        for (NewRow row : rows) {
            created.add(new TransportMessage(sourceId, row, session.now()));
        }
        insert(session, created);
    }

    /** Gives new entities their ids and inserts them. Returns the id of the first, or zero. */
    static long insert(Session session, List<TransportMessage> created) throws SQLException {
        for (List<TransportMessage> chunk : Session.chunks(created)) {
            Iterator<Long> ids = session.nextIds(chunk.size());
            chunk.forEach(message -> message.id = ids.next());
            session.persist(chunk);
        }
        return created.isEmpty() ? 0 : created.get(0).id;
    }

    /** A turn that is visible at a time, which may be past. */
    static TransportMessage turn(long sourceId, long key, short priority, long time) {
        return new TransportMessage(sourceId, NewRow.turn(priority, 0, key), time);
    }

    /** The oldest due message that waits for a key, if any. */
    static Optional<Waiting> oldestWaiting(Session session, long sourceId, long key) throws SQLException {
        String jpql = """
                select m.id, m.bodySize, m.priority, m.dueAt from TransportMessage m
                where m.sourceId = ?1 and m.waitingKey = ?2 and m.dueAt <= ?3
                order by m.sourceId, m.waitingKey, m.dueAt, m.id""";
        return session.first(Object[].class, jpql, sourceId, key, session.now())
                .map(row -> new Waiting((Long) row[0], (Integer) row[1], (Short) row[2], (Long) row[3]));
    }

    record Waiting(long id, int bodySize, short priority, long dueAt) {}
}

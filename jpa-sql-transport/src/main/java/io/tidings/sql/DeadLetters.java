package io.tidings.sql;

import io.tidings.Address;
import io.tidings.DeadLetter;
import io.tidings.DeadLetterQuery;
import io.tidings.DestinationNotFoundException;
import io.tidings.spi.Envelope;
import io.tidings.spi.OutgoingMessage;
import io.tidings.spi.Parking;
import jakarta.persistence.TypedQuery;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Keeps, finds and replays {@link TransportDeadLetter}s. */
final class DeadLetters {
    private static final Pattern ENTRY_ID = Pattern.compile("\\d{1,18}");
    private static final String DELETE = "delete from TransportDeadLetter d where d.id = ?1 and d.sourceId = ?2";

    private final Database database;
    private final Supplier<IDialect> dialect;
    private final Wakeups wakeups;

    DeadLetters(Database database, Supplier<IDialect> dialect, Wakeups wakeups) {
        this.database = database;
        this.dialect = dialect;
        this.wakeups = wakeups;
    }

    static void add(Session session, List<Parking> parkings) throws SQLException {
        for (List<Parking> chunk : Session.chunks(parkings)) {
            Iterator<Long> ids = session.nextIds(chunk.size());
            long now = session.now();
            session.persist(chunk.stream()
                    .map(parking -> new TransportDeadLetter(
                            ids.next(), parking.delivery().source(), parking.envelope(), now))
                    .toList());
        }
    }

    /** Pages through ids alone, so that the rows before the offset cost no more than their index entries. */
    List<DeadLetter> list(DeadLetterQuery query) {
        return database.run(session -> {
            List<Long> ids = matching(session, "d.id", query, " order by d.id")
                    .setFirstResult(query.offset())
                    .setMaxResults(query.limit())
                    .getResultList();
            String rows = "select d.id, d.topic, d.name, d.parkedAt, d.headers" + (query.bodies() ? ", d.body" : "")
                    + " from TransportDeadLetter d where d.id in ?1 order by d.id";
            List<DeadLetter> page = new ArrayList<>();
            for (List<Long> chunk : Session.chunks(ids)) {
                session.select(Object[].class, rows, chunk).getResultList().forEach(row -> page.add(letterOf(row)));
            }
            return page;
        });
    }

    private static DeadLetter letterOf(Object[] row) {
        return new DeadLetter(
                row[0].toString(),
                TransportSubscription.source((String) row[1], (String) row[2]),
                Micros.toInstant((Long) row[3]),
                HeaderCodec.decode((byte[]) row[4]),
                row.length > 5 && row[5] instanceof byte[] body ? body : new byte[0]);
    }

    long count(DeadLetterQuery query) {
        return database.run(session -> matching(session, "count(d)", query, "").getSingleResult());
    }

    int replay(List<DeadLetter> letters) {
        int replayed = unpark(letters, (session, source, id) -> {
            TransportDeadLetter row = session.entities().find(TransportDeadLetter.class, id);
            session.entities().clear();
            if (row == null || session.change(DELETE, id, Fingerprints.of(source)) == 0) {
                return false;
            }
            List<NewRow> rows = NewRow.of(List.of(OutgoingMessage.of(Envelope.replayOf(row.toDeadLetter()))));
            if (!dialect.get().insert(session, source, rows)) {
                throw new DestinationNotFoundException(source);
            }
            return true;
        });
        letters.stream().map(DeadLetter::source).distinct().forEach(source -> wakeups.signal(Fingerprints.of(source)));
        return replayed;
    }

    int delete(List<DeadLetter> letters) {
        return unpark(letters, (session, source, id) -> session.change(DELETE, id, Fingerprints.of(source)) > 0);
    }

    private interface IRemoval {
        boolean remove(Session session, Address.Source source, long id) throws SQLException;
    }

    private int unpark(List<DeadLetter> letters, IRemoval removal) {
        int removed = 0;
        for (List<DeadLetter> chunk : Session.chunks(letters)) {
            removed += database.run(session -> {
                int count = 0;
                for (DeadLetter letter : chunk) {
                    if (ENTRY_ID.matcher(letter.entryId()).matches()
                            && removal.remove(session, letter.source(), Long.parseLong(letter.entryId()))) {
                        count++;
                    }
                }
                return count;
            });
        }
        return removed;
    }

    private static TypedQuery<Long> matching(Session session, String selected, DeadLetterQuery query, String order)
            throws SQLException {
        Map<String, Object> filters = new LinkedHashMap<>();
        if (query.source() != null) {
            filters.put("d.sourceId = ?%d", Fingerprints.of(query.source()));
        }
        if (query.entryId() != null) {
            filters.put(
                    "d.id = ?%d", ENTRY_ID.matcher(query.entryId()).matches() ? Long.parseLong(query.entryId()) : -1L);
        }
        if (query.type() != null) {
            filters.put("d.typeId = ?%d", Fingerprints.number(query.type()));
        }
        if (query.parkedUntil() != null) {
            filters.put("d.parkedAt <= ?%d", Micros.of(query.parkedUntil()));
        }
        if (query.text() != null && !query.text().isEmpty()) {
            filters.put("locate(?%d, d.searchText) > 0", TransportDeadLetter.searchable(query.text()));
        }
        StringJoiner where = new StringJoiner(" and ", " where ", "").setEmptyValue("");
        int position = 1;
        for (String filter : filters.keySet()) {
            where.add(filter.replace("%d", Integer.toString(position++)));
        }
        String jpql = "select " + selected + " from TransportDeadLetter d" + where + order;
        return session.select(Long.class, jpql, filters.values().toArray());
    }
}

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
import java.util.stream.Collectors;

/** Keeps, finds and replays {@link TransportDeadLetter}s. */
final class DeadLetters {
    private static final Pattern ENTRY_ID = Pattern.compile("\\d{1,18}");
    private static final String DELETE = "delete from TransportDeadLetter d";
    private static final String THESE = " where d.id in ?1 and d.sourceId = ?2";
    private static final int BYTES_PER_LOAD = 8 << 20;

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
            return read(session, ids, query.bodies());
        });
    }

    private static List<DeadLetter> read(Session session, List<Long> ids, boolean bodies) throws SQLException {
        String rows = "select d.id, d.topic, d.name, d.parkedAt, d.headers" + (bodies ? ", d.body" : "")
                + " from TransportDeadLetter d where d.id in ?1 order by d.id";
        List<DeadLetter> letters = new ArrayList<>();
        for (List<Long> chunk : Session.chunks(ids)) {
            session.select(Object[].class, rows, chunk).getResultList().forEach(row -> letters.add(letterOf(row)));
        }
        return letters;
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
        int replayed = unpark(letters, this::replay);
        letters.stream().map(DeadLetter::source).distinct().forEach(source -> wakeups.signal(Fingerprints.of(source)));
        return replayed;
    }

    int delete(List<DeadLetter> letters) {
        return unpark(letters, (session, source, ids) -> session.change(DELETE + THESE, ids, Fingerprints.of(source)));
    }

    private int replay(Session session, Address.Source source, List<Long> ids) throws SQLException {
        long sourceId = Fingerprints.of(source);
        // Locks the letters, so that whoever replays them at the same time waits, and then finds them gone.
        if (session.change("update TransportDeadLetter d set d.sourceId = ?2" + THESE, ids, sourceId) == 0) {
            return 0;
        }
        for (List<Long> load : loads(session, sourceId, ids)) {
            List<OutgoingMessage> messages = read(session, load, true).stream()
                    .map(letter -> OutgoingMessage.of(Envelope.replayOf(letter)))
                    .toList();
            if (!dialect.get().insert(session, source, NewRow.of(messages))) {
                throw new DestinationNotFoundException(source);
            }
        }
        return session.change(DELETE + THESE, ids, sourceId);
    }

    /** Those of the ids that are parked, oldest first, in runs whose bodies fit in memory together. */
    private static List<List<Long>> loads(Session session, long sourceId, List<Long> ids) throws SQLException {
        String sizes = "select id, %s(body) from tidings_dead_letter where source_id = ? and id in (%s) order by id"
                .formatted(
                        session.product().byteLength,
                        ids.stream().map(String::valueOf).collect(Collectors.joining(",")));
        List<List<Long>> loads = new ArrayList<>();
        long bytes = BYTES_PER_LOAD;
        for (Map.Entry<Long, Long> size :
                session.query(sizes, row -> Map.entry(row.getLong(1), row.getLong(2)), sourceId)) {
            if (bytes >= BYTES_PER_LOAD) {
                loads.add(new ArrayList<>());
                bytes = 0;
            }
            loads.getLast().add(size.getKey());
            bytes += size.getValue();
        }
        return loads;
    }

    private interface IRemoval {
        int remove(Session session, Address.Source source, List<Long> ids) throws SQLException;
    }

    private int unpark(List<DeadLetter> letters, IRemoval removal) {
        Map<Address.Source, List<Long>> bySource = letters.stream()
                .filter(letter -> ENTRY_ID.matcher(letter.entryId()).matches())
                .collect(Collectors.groupingBy(
                        DeadLetter::source,
                        Collectors.mapping(letter -> Long.valueOf(letter.entryId()), Collectors.toList())));
        int removed = 0;
        for (Map.Entry<Address.Source, List<Long>> ofSource : bySource.entrySet()) {
            for (List<Long> ids : Session.chunks(ofSource.getValue())) {
                removed += database.run(session -> removal.remove(session, ofSource.getKey(), ids));
            }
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

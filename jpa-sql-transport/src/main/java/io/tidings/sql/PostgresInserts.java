package io.tidings.sql;

import io.tidings.Address;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Inserts messages on PostgreSQL, for all of a destination's sources in one statement. */
final class PostgresInserts {
    private static final int ROWS_PER_STATEMENT = 10_000;
    private static final int BYTES_PER_STATEMENT = 8 << 20;

    private static final String INSERT = """
            insert into tidings_message
                (id, source_id, due_at, visible_at, waiting_key, turn_key, deliveries, body_size, priority, headers, body)
            select nextval('tidings_id'), target.source_id, (select tidings_now()) + r.delay,
                case when r.key = 0 or r.headers = '' then (select tidings_now()) + r.delay end,
                case when r.headers <> '' then nullif(r.key, 0) end, case when r.headers = '' then r.key end,
                0, length(r.body), r.priority, nullif(r.headers, ''), case when r.headers <> '' then r.body end
            from (%s) target, (select %s) r(priority, delay, key, headers, body)""";
    private static final String NOTIFYING = " where (select pg_notify('" + Wakeups.CHANNEL + "', ?)) is not null";

    /** Where rows go, and a statement for each way of passing them. Each array costs the server time for every row. */
    private enum Target {
        SOURCE("select source_id from tidings_subscription where source_id = ? limit 1"),
        SUBSCRIPTIONS("select source_id from tidings_subscription where topic_id = ?"),
        LISTED("select unnest(?::int8[]) as source_id");

        final String sources;
        final String one;
        final String oneNotifying;
        final String alike;
        final String mixed;

        Target(String sources) {
            this.sources = sources;
            this.one = INSERT.formatted(sources, "?::int2, ?::int8, ?::int8, ?::bytea, ?::bytea");
            this.oneNotifying = one + NOTIFYING;
            this.alike = INSERT.formatted(sources, "?::int2, ?::int8, ?::int8, unnest(?::bytea[]), unnest(?::bytea[])");
            this.mixed = INSERT.formatted(
                    sources,
                    "unnest(?::int2[]), unnest(?::int8[]), unnest(?::int8[]), unnest(?::bytea[]), unnest(?::bytea[])");
        }

        static Target of(Address destination) {
            return destination instanceof Address.Topic ? SUBSCRIPTIONS : SOURCE;
        }
    }

    private PostgresInserts() {}

    /** Returns false if the destination has no source to take the rows. */
    static boolean insert(Session session, Address destination, List<NewRow> rows) throws SQLException {
        long id = Fingerprints.of(destination);
        Target target = Target.of(destination);
        List<List<NewRow>> pieces = split(rows);
        if (pieces.size() == 1) {
            return insertPiece(session, target, id, rows) > 0;
        }
        // The sources are fixed first: one that came halfway would get messages without their turns.
        session.begin();
        long[] sources = session.query(target.sources, row -> row.getLong(1), id).stream()
                .mapToLong(source -> source)
                .toArray();
        for (List<NewRow> piece : pieces) {
            insertPiece(session, Target.LISTED, sources, piece);
        }
        return sources.length > 0;
    }

    /** Like {@link #insert}, and notifies when that commits. */
    static boolean insertAndNotify(Session session, Address destination, NewRow row, String payload)
            throws SQLException {
        String sql = Target.of(destination).oneNotifying;
        long id = Fingerprints.of(destination);
        return session.update(sql, id, row.priority(), row.delay(), row.key(), row.headers(), row.body(), payload) > 0;
    }

    private static int insertPiece(Session session, Target target, Object which, List<NewRow> rows)
            throws SQLException {
        NewRow first = rows.getFirst();
        if (rows.size() == 1) {
            return session.update(
                    target.one, which, first.priority(), first.delay(), first.key(), first.headers(), first.body());
        }
        short[] priorities = new short[rows.size()];
        long[] delays = new long[rows.size()];
        long[] keys = new long[rows.size()];
        byte[][] headers = new byte[rows.size()][];
        byte[][] bodies = new byte[rows.size()][];
        boolean alike = true;
        for (int i = 0; i < rows.size(); i++) {
            NewRow row = rows.get(i);
            priorities[i] = row.priority();
            delays[i] = row.delay();
            keys[i] = row.key();
            headers[i] = row.headers();
            bodies[i] = row.body();
            alike &= row.priority() == first.priority() && row.delay() == first.delay() && row.key() == first.key();
        }
        return alike
                ? session.update(target.alike, which, first.priority(), first.delay(), first.key(), headers, bodies)
                : session.update(target.mixed, which, priorities, delays, keys, headers, bodies);
    }

    private static List<List<NewRow>> split(List<NewRow> rows) {
        List<List<NewRow>> pieces = new ArrayList<>();
        int start = 0;
        long bytes = 0;
        for (int end = 1; end <= rows.size(); end++) {
            bytes += rows.get(end - 1).size();
            if (end == rows.size() || end - start == ROWS_PER_STATEMENT || bytes >= BYTES_PER_STATEMENT) {
                pieces.add(rows.subList(start, end));
                start = end;
                bytes = 0;
            }
        }
        return pieces;
    }
}

package io.tidings.sql;

import io.tidings.Address;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Does each operation in one set-based statement. The functions that it calls are in the schema file. */
final class PostgresDialect implements IDialect {
    private static final int ROWS_PER_STATEMENT = 10_000;
    private static final int BYTES_PER_STATEMENT = 8 << 20;

    private static final String INSERT = """
            insert into tidings_message
                (id, source_id, due_at, visible_at, waiting_key, turn_key, deliveries, body_size, priority, headers, body)
            select nextval('tidings_id'), target.source_id, (select tidings_now()) + r.delay,
                case when r.key = 0 or r.headers = '' then (select tidings_now()) + r.delay end,
                case when r.headers <> '' then nullif(r.key, 0) end, case when r.headers = '' then r.key end,
                0, length(r.body), r.priority, nullif(r.headers, ''), case when r.headers <> '' then r.body end
            from (%s) target, (%s) r(priority, delay, key, headers, body)""";
    private static final String SOURCE = "select source_id from tidings_subscription where source_id = ? limit 1";
    private static final String SUBSCRIPTIONS = "select source_id from tidings_subscription where topic_id = ?";
    private static final String ONE = "select ?::int2, ?::int8, ?::int8, ?::bytea, ?::bytea";
    private static final String MANY =
            "select unnest(?::int2[]), unnest(?::int8[]), unnest(?::int8[]), unnest(?::bytea[]), unnest(?::bytea[])";
    private static final String SEND_ONE = INSERT.formatted(SOURCE, ONE);
    private static final String SEND_MANY = INSERT.formatted(SOURCE, MANY);
    private static final String PUBLISH_ONE = INSERT.formatted(SUBSCRIPTIONS, ONE);
    private static final String PUBLISH_MANY = INSERT.formatted(SUBSCRIPTIONS, MANY);
    private static final String NOTIFYING = " where (select pg_notify('" + Wakeups.CHANNEL + "', ?)) is not null";
    private static final String COPY_MANY = INSERT.formatted("select unnest(?::int8[]) as source_id", MANY);

    private final long lockDuration;
    private final long claimHorizon;
    private final long pollHorizon;

    PostgresDialect(SqlSettings settings) {
        this.lockDuration = Micros.of(settings.lockDuration());
        // The index is full of ended leases further ahead. After a claim the poller soon looks there.
        this.claimHorizon = Micros.of(settings.pollingInterval());
        this.pollHorizon = Micros.of(settings.maxPollingInterval());
    }

    @Override
    public boolean insert(Session session, Address destination, List<NewRow> rows) throws SQLException {
        long id = Fingerprints.of(destination);
        boolean topic = destination instanceof Address.Topic;
        if (rows.size() == 1) {
            NewRow row = rows.get(0);
            String sql = topic ? PUBLISH_ONE : SEND_ONE;
            return session.update(sql, id, row.priority(), row.delay(), row.key(), row.headers(), row.body()) > 0;
        }
        List<List<NewRow>> pieces = split(rows);
        if (pieces.size() == 1) {
            return insertPiece(session, topic ? PUBLISH_MANY : SEND_MANY, id, rows) > 0;
        }
        // The sources are fixed first: one that came halfway would get messages without their turns.
        session.begin();
        long[] sources = session.query(topic ? SUBSCRIPTIONS : SOURCE, row -> row.getLong(1), id).stream()
                .mapToLong(source -> source)
                .toArray();
        for (List<NewRow> piece : pieces) {
            insertPiece(session, COPY_MANY, sources, piece);
        }
        return sources.length > 0;
    }

    /** Like {@link #insert}, and notifies when that commits. */
    boolean insertAndNotify(Session session, Address destination, NewRow row, String payload) throws SQLException {
        String sql = destination instanceof Address.Topic ? PUBLISH_ONE + NOTIFYING : SEND_ONE + NOTIFYING;
        long id = Fingerprints.of(destination);
        return session.update(sql, id, row.priority(), row.delay(), row.key(), row.headers(), row.body(), payload) > 0;
    }

    @Override
    public Claim claim(Session session, long sourceId, int maxMessages, long maxBytes, Bookmark bookmark)
            throws SQLException {
        long lease = Receipt.newLease();
        List<Claim.Leased> messages = new ArrayList<>();
        List<Long> report = new ArrayList<>();
        bookmark.startClaim();
        session.query(
                "select * from tidings_claim(?, ?, ?, ?, ?, ?, ?, ?)",
                row -> row.getLong(1) == 0
                        ? Collections.addAll(report, (Long[]) row.getArray(8).getArray())
                        : messages.add(leased(row, lease)),
                sourceId,
                lease,
                lockDuration,
                maxMessages,
                Math.max(1, maxBytes),
                claimHorizon,
                bookmark.times(),
                bookmark.ids());
        long now = report.get(0);
        long nextDue = report.get(4);
        bookmark.endClaim(now, report.get(1).intValue(), report.get(2), report.get(3));
        return new Claim(messages, Math.min(nextDue < 0 ? Claim.NEVER : nextDue - now, bookmark.untilRescan()));
    }

    @Override
    public Map<Long, Long> nextLooks(Session session, Set<Long> sourceIds) throws SQLException {
        List<Map.Entry<Long, Long>> looks = session.query(
                """
                select id, greatest(0, due - tidings_now())
                from unnest(?::int8[]) id, tidings_next_due(id, 0, tidings_now() + ?) due
                where due is not null""",
                row -> Map.entry(row.getLong(1), row.getLong(2)),
                sourceIds.stream().mapToLong(id -> id).toArray(),
                pollHorizon);
        return looks.stream().collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    @Override
    public BitSet complete(Session session, List<Receipt> receipts) throws SQLException {
        if (receipts.size() == 1 && !receipts.get(0).keyed()) {
            Receipt only = receipts.get(0);
            return stale(session, "select 1 where not tidings_complete_one(?, ?)", only.id(), only.lease());
        }
        return stale(session, "select tidings_complete(?, ?)", ids(receipts), leases(receipts));
    }

    @Override
    public BitSet release(Session session, List<Release> releases) throws SQLException {
        List<Receipt> receipts = releases.stream().map(Release::receipt).toList();
        return stale(
                session,
                "select tidings_release(?, ?, ?, ?, ?)",
                ids(receipts),
                leases(receipts),
                releases.stream().mapToLong(Release::delay).toArray(),
                releases.stream().mapToInt(Release::deliveries).toArray(),
                releases.stream().map(Release::headers).toArray(byte[][]::new));
    }

    @Override
    public BitSet renew(Session session, List<Receipt> receipts) throws SQLException {
        return stale(session, "select tidings_renew(?, ?, ?)", ids(receipts), leases(receipts), lockDuration);
    }

    private static int insertPiece(Session session, String sql, Object target, List<NewRow> rows) throws SQLException {
        short[] priorities = new short[rows.size()];
        long[] delays = new long[rows.size()];
        long[] keys = new long[rows.size()];
        byte[][] headers = new byte[rows.size()][];
        byte[][] bodies = new byte[rows.size()][];
        for (int i = 0; i < rows.size(); i++) {
            NewRow row = rows.get(i);
            priorities[i] = row.priority();
            delays[i] = row.delay();
            keys[i] = row.key();
            headers[i] = row.headers();
            bodies[i] = row.body();
        }
        return session.update(sql, target, priorities, delays, keys, headers, bodies);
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

    private static Claim.Leased leased(ResultSet row, long lease) throws SQLException {
        Receipt receipt = new Receipt(row.getLong(1), lease, row.getLong(2), row.getInt(4), row.getBoolean(5));
        return Claim.Leased.of(receipt, row.getShort(3), row.getBytes(6), row.getBytes(7));
    }

    private static BitSet stale(Session session, String sql, Object... parameters) throws SQLException {
        BitSet stale = new BitSet();
        session.query(sql, row -> row.getInt(1) - 1, parameters).forEach(stale::set);
        return stale;
    }

    private static long[] ids(List<Receipt> receipts) {
        return receipts.stream().mapToLong(Receipt::id).toArray();
    }

    private static long[] leases(List<Receipt> receipts) {
        return receipts.stream().mapToLong(Receipt::lease).toArray();
    }
}

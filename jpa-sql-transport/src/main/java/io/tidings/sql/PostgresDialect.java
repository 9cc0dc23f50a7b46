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
        return PostgresInserts.insert(session, destination, rows);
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

package io.tidings.sql;

import io.tidings.Address;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The statements that every message passes through. All dialects keep the rules in {@link TransportMessage}, so nodes
 * with different ones can share a database. The settling methods return the positions of the stale receipts.
 */
interface IDialect {
    /** Copies rows to each source that a destination stands for, atomically. Returns false if there is none. */
    boolean insert(Session session, Address destination, List<NewRow> rows) throws SQLException;

    /** Leases due messages, highest priority first, and counts a delivery for each. */
    Claim claim(Session session, long sourceId, int maxMessages, long maxBytes, Bookmark bookmark) throws SQLException;

    /**
     * The {@link Micros} until each source has something to claim, zero if it has now. Omits those with nothing soon.
     */
    Map<Long, Long> nextLooks(Session session, Set<Long> sourceIds) throws SQLException;

    BitSet complete(Session session, List<Receipt> receipts) throws SQLException;

    BitSet release(Session session, List<Release> releases) throws SQLException;

    BitSet renew(Session session, List<Receipt> receipts) throws SQLException;
}

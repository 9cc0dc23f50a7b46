package io.tidings.sql;

import static java.util.Objects.requireNonNullElse;

import io.tidings.Address;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Works on the entities alone, with no lock but those that an update takes. */
final class PortableDialect implements IDialect {
    private final long lockDuration;

    PortableDialect(SqlSettings settings) {
        this.lockDuration = Micros.of(settings.lockDuration());
    }

    @Override
    public boolean insert(Session session, Address destination, List<NewRow> rows) throws SQLException {
        String jpql = "select distinct s.sourceId from TransportSubscription s where "
                + (destination instanceof Address.Topic ? "s.topicId = ?1" : "s.sourceId = ?1");
        List<Long> sources =
                session.select(Long.class, jpql, Fingerprints.of(destination)).getResultList();
        for (long sourceId : sources) {
            Rows.insert(session, sourceId, rows);
        }
        return !sources.isEmpty();
    }

    @Override
    public Claim claim(Session session, long sourceId, int maxMessages, long maxBytes, Bookmark bookmark)
            throws SQLException {
        bookmark.forget();
        bookmark.startClaim();
        return new PortableClaim(session, sourceId, maxMessages, maxBytes).lease(lockDuration);
    }

    @Override
    public Map<Long, Long> nextLooks(Session session, Set<Long> sourceIds) throws SQLException {
        Map<Long, Long> looks = new HashMap<>();
        for (long sourceId : sourceIds) {
            for (long visibleAt :
                    PortableClaim.earliestByPriority(session, sourceId).values()) {
                looks.merge(sourceId, Math.max(0, visibleAt - session.now()), Math::min);
            }
        }
        return looks;
    }

    @Override
    public BitSet complete(Session session, List<Receipt> receipts) throws SQLException {
        BitSet stale = new BitSet();
        List<TransportMessage> turns = new ArrayList<>();
        for (int i = 0; i < receipts.size(); i++) {
            Receipt receipt = receipts.get(i);
            List<Object[]> keys = receipt.keyed() ? keyOf(session, receipt) : List.of();
            if (session.change(
                            "delete from TransportMessage m where m.id = ?1 and m.lease = ?2",
                            receipt.id(),
                            receipt.lease())
                    == 0) {
                stale.set(i);
            } else if (!keys.isEmpty()) {
                turns.add(turnAfter(session, keys.get(0)));
            }
        }
        Rows.insert(session, turns);
        return stale;
    }

    @Override
    public BitSet release(Session session, List<Release> releases) throws SQLException {
        BitSet stale = new BitSet();
        for (int i = 0; i < releases.size(); i++) {
            Release release = releases.get(i);
            Receipt receipt = release.receipt();
            long visibleAt = release.delay() < 0 ? receipt.dueAt() : session.now() + release.delay();
            List<Object> parameters =
                    new ArrayList<>(List.of(receipt.id(), receipt.lease(), visibleAt, release.deliveries()));
            boolean newHeaders = release.headers().length > 0;
            if (newHeaders) {
                parameters.add(release.headers());
            }
            String jpql = "update TransportMessage m set m.lease = null, m.visibleAt = ?3, m.deliveries = ?4"
                    + (newHeaders ? ", m.headers = ?5" : "") + " where m.id = ?1 and m.lease = ?2";
            stale.set(i, session.change(jpql, parameters.toArray()) == 0);
        }
        return stale;
    }

    @Override
    public BitSet renew(Session session, List<Receipt> receipts) throws SQLException {
        String jpql = "update TransportMessage m set m.visibleAt = ?3 where m.id = ?1 and m.lease = ?2";
        BitSet stale = new BitSet();
        for (int i = 0; i < receipts.size(); i++) {
            Receipt receipt = receipts.get(i);
            stale.set(i, session.change(jpql, receipt.id(), receipt.lease(), session.now() + lockDuration) == 0);
        }
        return stale;
    }

    private static List<Object[]> keyOf(Session session, Receipt receipt) throws SQLException {
        String jpql = """
                select m.sourceId, m.heldKey, m.waitingKey, m.priority from TransportMessage m
                where m.id = ?1 and (m.heldKey is not null or m.waitingKey is not null)""";
        return session.select(Object[].class, jpql, receipt.id()).getResultList();
    }

    /** The turn takes the place of the key's next message, so that a busy key does not queue up anew each time. */
    private static TransportMessage turnAfter(Session session, Object[] deleted) throws SQLException {
        long sourceId = (Long) deleted[0];
        long key = (Long) requireNonNullElse(deleted[1], deleted[2]);
        long now = session.now();
        return Rows.oldestWaiting(session, sourceId, key)
                .map(next -> Rows.turn(sourceId, key, next.priority(), next.dueAt()))
                .orElseGet(() -> Rows.turn(sourceId, key, (Short) deleted[3], now));
    }
}

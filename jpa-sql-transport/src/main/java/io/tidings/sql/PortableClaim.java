package io.tidings.sql;

import jakarta.persistence.TypedQuery;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One claim on the entities: select ids, compare and set them with a token, and select what got the token. */
final class PortableClaim {
    private static final int MAX_ROWS = 500;
    private static final String VISIBLE = " from TransportMessage m"
            + " where m.sourceId = ?1 and m.priority = ?2 and m.visibleAt >= 0 and m.visibleAt is not null";

    private final Session session;
    private final long sourceId;
    private final int maxMessages;
    private final long maxBytes;

    private final List<Long> due = new ArrayList<>();
    private final Map<Long, Long> headsByKey = new HashMap<>();
    private final List<Long> spentTurns = new ArrayList<>();
    private long bytes;

    PortableClaim(Session session, long sourceId, int maxMessages, long maxBytes) {
        this.session = session;
        this.sourceId = sourceId;
        this.maxMessages = Math.min(maxMessages, MAX_ROWS);
        this.maxBytes = Math.max(1, maxBytes);
    }

    /** When each priority in use first has a visible row, highest priority first. Each takes two steps in the index. */
    static Map<Short, Long> earliestByPriority(Session session, long sourceId) throws SQLException {
        // The condition selects the partial index. H2 has none, and would step over every waiting message to meet it.
        String visible = session.product() == Product.H2 ? "" : " and m.visibleAt is not null";
        String nextPriority = "select m.priority from TransportMessage m where m.sourceId = ?1 and m.priority >= ?2"
                + visible + " order by m.sourceId, m.priority";
        String firstTime = "select m.visibleAt" + VISIBLE + " order by m.sourceId, m.priority, m.visibleAt";
        Map<Short, Long> earliest = new TreeMap<>(Comparator.reverseOrder());
        Optional<Short> next = session.first(Short.class, nextPriority, sourceId, (short) 0);
        while (next.isPresent()) {
            Short priority = next.get();
            session.first(Long.class, firstTime, sourceId, priority).ifPresent(time -> earliest.put(priority, time));
            next = session.first(Short.class, nextPriority, sourceId, (short) (priority + 1));
        }
        return earliest;
    }

    Claim lease(long duration) throws SQLException {
        long nextLook = Claim.NEVER;
        for (Map.Entry<Short, Long> earliest :
                earliestByPriority(session, sourceId).entrySet()) {
            long wait = Math.max(0, earliest.getValue() - session.now());
            nextLook = Math.min(nextLook, wait);
            if (wait == 0 && !isFull()) {
                choose(earliest.getKey());
            }
        }
        long lease = Receipt.newLease();
        String take = "update TransportMessage m set m.lease = ?1, m.visibleAt = ?2, m.deliveries = m.deliveries + 1";
        long until = session.now() + duration;
        if (!due.isEmpty()) {
            session.change(
                    take + " where m.id in ?3 and m.sourceId = ?4 and m.visibleAt <= ?5",
                    lease,
                    until,
                    due,
                    sourceId,
                    session.now());
        }
        if (!headsByKey.isEmpty()) {
            session.change(
                    take + ", m.heldKey = m.waitingKey, m.waitingKey = null"
                            + " where m.id in ?3 and m.sourceId = ?4 and m.visibleAt is null",
                    lease,
                    until,
                    List.copyOf(headsByKey.values()),
                    sourceId);
        }
        for (List<Long> turns : Session.chunks(spentTurns)) {
            session.change("delete from TransportMessage m where m.id in ?1", turns);
        }
        return new Claim(leased(lease), nextLook);
    }

    private void choose(short priority) throws SQLException {
        String jpql = "select m.id, m.bodySize, m.turnKey" + VISIBLE
                + " and m.visibleAt <= ?3 order by m.sourceId, m.priority, m.visibleAt, m.id";
        TypedQuery<Object[]> query = session.select(Object[].class, jpql, sourceId, priority, session.now());
        int wanted = maxMessages - due.size() - headsByKey.size();
        List<Object[]> rows = query.setMaxResults(wanted).getResultList();
        int spentBefore = spentTurns.size();
        consider(rows);
        if (rows.size() == wanted && !isFull() && spentTurns.size() > spentBefore) {
            // Turns that led nowhere, as behind a blocked key, are cleared in bulk however small the claims are.
            Set<Object> considered = rows.stream().map(row -> row[0]).collect(Collectors.toSet());
            consider(query.setMaxResults(wanted + MAX_ROWS).getResultList().stream()
                    .filter(row -> !considered.contains(row[0]))
                    .toList());
        }
    }

    private void consider(List<Object[]> rows) throws SQLException {
        // Only what is learnt about a key after reading a turn can justify dropping that turn.
        Set<Long> keysSeen = new HashSet<>();
        for (Object[] row : rows) {
            if (isFull()) {
                return;
            }
            Long key = (Long) row[2];
            if (key == null) {
                due.add((Long) row[0]);
                bytes += (Integer) row[1];
                continue;
            }
            boolean firstLook = keysSeen.add(key);
            if (firstLook && headsByKey.containsKey(key)) {
                keysSeen.remove(key);
                continue; // its head was chosen before this turn was read, and may be gone; the next claim decides
            }
            spentTurns.add((Long) row[0]);
            if (firstLook && !isHeld(key)) {
                Rows.oldestWaiting(session, sourceId, key).ifPresent(head -> {
                    headsByKey.put(key, head.id());
                    bytes += head.bodySize();
                });
            }
        }
    }

    private boolean isHeld(long key) throws SQLException {
        String jpql = "select m.id from TransportMessage m where m.sourceId = ?1 and m.heldKey = ?2";
        return session.first(Long.class, jpql, sourceId, key).isPresent();
    }

    private boolean isFull() {
        return due.size() + headsByKey.size() >= maxMessages || bytes >= maxBytes;
    }

    private List<Claim.Leased> leased(long lease) throws SQLException {
        List<Long> ids =
                Stream.concat(due.stream(), headsByKey.values().stream()).toList();
        if (ids.isEmpty()) {
            return List.of();
        }
        String jpql = "select m from TransportMessage m where m.id in ?1 and m.lease = ?2";
        return session.select(TransportMessage.class, jpql, ids, lease).getResultList().stream()
                .map(m -> Claim.Leased.of(
                        new Receipt(m.id, lease, m.dueAt, m.deliveries, m.heldKey != null),
                        m.priority,
                        m.headers,
                        m.body))
                .toList();
    }
}

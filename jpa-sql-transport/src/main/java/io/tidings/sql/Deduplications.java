package io.tidings.sql;

import io.tidings.Address;
import io.tidings.spi.OutgoingMessage;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Remembers deduplication ids, in the transaction that stores their messages. */
final class Deduplications {
    static final String INSERT = "insert into tidings_deduplication (id, expires_at) values (?, ?)";

    private static final String TAKE_ALL = """
            insert into tidings_deduplication as taken (id, expires_at)
            select unnest(?::varchar[]), tidings_now() + ?
            on conflict (id) do update set expires_at = excluded.expires_at where taken.expires_at <= tidings_now()
            returning id""";

    private Deduplications() {}

    /** Takes the messages' ids, and returns the messages without those whose id was taken already. */
    static List<OutgoingMessage> admit(
            Session session, Address destination, List<OutgoingMessage> messages, Duration window) throws SQLException {
        String scope = Long.toString(Fingerprints.of(destination));
        Map<String, String> ids = new HashMap<>();
        messages.stream()
                .map(OutgoingMessage::deduplicationId)
                .filter(Objects::nonNull)
                .forEach(id -> ids.put(id, Fingerprints.text(scope, id)));
        session.begin();
        // In one order on all nodes, against deadlocks.
        Set<String> fresh = take(session, ids.values().stream().sorted().toList(), Micros.of(window));
        List<OutgoingMessage> admitted = new ArrayList<>();
        for (OutgoingMessage message : messages) {
            if (message.deduplicationId() == null || fresh.remove(ids.get(message.deduplicationId()))) {
                admitted.add(message);
            }
        }
        return admitted;
    }

    private static Set<String> take(Session session, List<String> ids, long window) throws SQLException {
        if (session.product() == Product.POSTGRESQL) {
            return new HashSet<>(session.query(TAKE_ALL, row -> row.getString(1), ids.toArray(String[]::new), window));
        }
        Set<String> fresh = new HashSet<>();
        for (String id : ids) {
            session.change(
                    "delete from TransportDeduplication d where d.id = ?1 and d.expiresAt <= ?2", id, session.now());
            if (session.insertIfAbsent(INSERT, id, session.now() + window)) {
                fresh.add(id);
            }
        }
        return fresh;
    }
}

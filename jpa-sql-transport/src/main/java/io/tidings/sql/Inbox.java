package io.tidings.sql;

import io.tidings.Address;
import java.time.Duration;

/** Keeps the {@link TransportInboxEntry}s of one service. */
final class Inbox {
    private final Database database;
    private final String service;

    Inbox(Database database, String service) {
        this.database = database;
        this.service = service;
    }

    boolean record(Address.Source source, String messageId) {
        String id = Fingerprints.text(service, Long.toString(Fingerprints.of(source)), messageId);
        return database.store(session -> {
            String now = "(" + session.product().now + ")";
            return session.insertIfAbsent(
                    "insert into tidings_inbox (id, service_id, handled_at) values (?, ?, " + now + ")",
                    id,
                    Fingerprints.number(service));
        });
    }

    void prune(Duration retention) {
        long before = database.run(Session::now) - Micros.of(retention);
        boolean more = true;
        while (more && !Thread.currentThread().isInterrupted()) {
            more = database.run(session -> Housekeeping.deleteSome(
                    session,
                    "TransportInboxEntry e where e.serviceId = ?1 and e.handledAt < ?2",
                    Fingerprints.number(service),
                    before));
        }
    }
}

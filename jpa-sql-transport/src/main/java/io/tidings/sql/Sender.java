package io.tidings.sql;

import io.tidings.Address;
import io.tidings.DestinationNotFoundException;
import io.tidings.spi.ITransportContext;
import io.tidings.spi.OutgoingMessage;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Supplier;

/** Stores messages, and wakes their receivers once they are committed. */
final class Sender {
    private final ITransportContext context;
    private final Database database;
    private final Supplier<IDialect> dialect;
    private final Wakeups wakeups;
    private final QuietSends quiet;
    private final SharedInserts shared;

    Sender(ITransportContext context, Database database, Supplier<IDialect> dialect, Wakeups wakeups) {
        this.context = context;
        this.database = database;
        this.dialect = dialect;
        this.wakeups = wakeups;
        this.quiet = new QuietSends(database, dialect, wakeups);
        this.shared = new SharedInserts(this::storeAndSignal);
    }

    void send(Address destination, List<OutgoingMessage> messages) {
        if (messages.isEmpty()) {
            return;
        }
        boolean stored;
        if (messages.stream().anyMatch(message -> message.deduplicationId() != null)) {
            // Never shared: taking an id can wait for another sender's transaction.
            stored = database.store(session -> {
                List<OutgoingMessage> admitted = admit(session, destination, messages);
                return admitted.isEmpty() || insert(session, destination, NewRow.of(admitted));
            });
        } else {
            List<NewRow> rows = NewRow.of(messages);
            if (context.transaction().isEmpty() && shared.store(destination, rows)) {
                return;
            }
            stored = database.store(session -> insert(session, destination, rows));
        }
        if (stored) {
            wakeups.signal(Fingerprints.of(destination));
        } else if (destination instanceof Address.Topic topic) {
            database.afterCommit(() -> context.discarded(topic, messages.size()));
        }
    }

    /** Makes sure of the destination, and returns the messages that are no duplicates. */
    List<OutgoingMessage> admit(Session session, Address destination, List<OutgoingMessage> messages)
            throws SQLException {
        provide(session, destination); // first, so that a refused send leaves no id in the application's transaction
        return Deduplications.admit(session, destination, messages, context.deduplicationWindow());
    }

    /** For a thread with no transaction. Returns false if the destination has no source to take the rows. */
    private boolean storeAndSignal(Address destination, List<NewRow> rows) {
        if (quiet.tryStore(destination, rows)) {
            return true;
        }
        boolean stored = database.store(session -> dialect.get().insert(session, destination, rows));
        if (stored) {
            wakeups.signal(Fingerprints.of(destination));
        }
        return stored;
    }

    /** Returns false if the destination is a topic with no subscription. */
    private boolean insert(Session session, Address destination, List<NewRow> rows) throws SQLException {
        if (dialect.get().insert(session, destination, rows)) {
            return true;
        }
        provide(session, destination);
        if (destination instanceof Address.Topic) {
            return false;
        }
        if (!dialect.get().insert(session, destination, rows)) {
            throw new DestinationNotFoundException(destination);
        }
        return true;
    }

    /** Throws if a destination is missing, unless it is this send's job to do without it or to create it. */
    private void provide(Session session, Address destination) throws SQLException {
        boolean mayCreate = context.createsTopology();
        if ((mayCreate && destination instanceof Address.Topic) || Registry.exists(session, destination)) {
            return;
        }
        if (!(mayCreate && session.isJoined() && destination instanceof Address.Queue queue)) {
            throw new DestinationNotFoundException(destination);
        }
        Registry.createWithin(session, queue);
    }
}

package io.tidings.sql;

import io.tidings.Address;
import io.tidings.DestinationNotFoundException;
import io.tidings.MessagingException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** The open receivers of a node, and what they share. */
final class Receivers {
    private static final Logger LOG = System.getLogger(Receivers.class.getName());

    private final Database database;
    private final Supplier<IDialect> dialect;
    private final Registry registry;
    private final Wakeups wakeups;
    private final Poller poller;
    private final Set<Receiver> open = ConcurrentHashMap.newKeySet();

    Receivers(Database database, Supplier<IDialect> dialect, Registry registry, Wakeups wakeups, Poller poller) {
        this.database = database;
        this.dialect = dialect;
        this.registry = registry;
        this.wakeups = wakeups;
        this.poller = poller;
    }

    Receiver open(Address.Source source) {
        registry.open(source);
        Receiver receiver = new Receiver(this, source);
        open.add(receiver);
        signalsOf(receiver).forEach(id -> wakeups.watch(id, receiver.alarm()));
        poller.watch(receiver.sourceId(), receiver.alarm());
        wakeups.listen();
        return receiver;
    }

    Set<Long> sourceIds() {
        return open.stream().map(Receiver::sourceId).collect(Collectors.toSet());
    }

    void closeAll() {
        open.forEach(Receiver::close);
    }

    Claim claim(Receiver receiver, int maxMessages, long maxBytes, Bookmark bookmark) {
        poller.claimed();
        return database.run(
                session -> dialect.get().claim(session, receiver.sourceId(), maxMessages, maxBytes, bookmark));
    }

    void requireSource(Address.Source source) {
        if (!database.run(session -> Registry.exists(session, source))) {
            throw new DestinationNotFoundException(source);
        }
    }

    void closed(Receiver receiver) {
        open.remove(receiver);
        poller.unwatch(receiver.alarm());
        signalsOf(receiver).forEach(id -> wakeups.unwatch(id, receiver.alarm()));
        if (!sourceIds().contains(receiver.sourceId())) {
            registry.leave(receiver.sourceId());
        }
    }

    void free(long sourceId, List<Receipt> receipts) {
        if (receipts.isEmpty()) {
            return;
        }
        try {
            database.run(session -> dialect.get()
                    .release(session, receipts.stream().map(Release::counted).toList()));
            wakeups.signal(sourceId);
        } catch (MessagingException e) {
            LOG.log(Level.DEBUG, "Held messages could not be given back, and return when their leases end.", e);
        }
    }

    /** A publish signals its topic, as its sender does not learn which subscriptions there are. */
    private static List<Long> signalsOf(Receiver receiver) {
        return receiver.source() instanceof Address.Subscription subscription
                ? List.of(receiver.sourceId(), Fingerprints.of(subscription.topic()))
                : List.of(receiver.sourceId());
    }
}

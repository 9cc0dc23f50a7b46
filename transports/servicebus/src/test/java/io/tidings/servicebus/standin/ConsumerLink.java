package io.tidings.servicebus.standin;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import org.apache.qpid.proton.amqp.Symbol;
import org.apache.qpid.proton.amqp.messaging.Accepted;
import org.apache.qpid.proton.amqp.messaging.Modified;
import org.apache.qpid.proton.amqp.messaging.Rejected;
import org.apache.qpid.proton.amqp.messaging.Source;
import org.apache.qpid.proton.amqp.transport.DeliveryState;
import org.apache.qpid.proton.engine.Delivery;
import org.apache.qpid.proton.engine.EndpointState;
import org.apache.qpid.proton.engine.Sender;

/** A client's peek-lock receiver. One that asks for a session is attached only when it gets one. */
final class ConsumerLink {
    private static final Symbol SESSION_FILTER = Symbol.valueOf("com.microsoft:session-filter");
    private static final Symbol TIMEOUT = Symbol.valueOf("com.microsoft:timeout");
    private static final Symbol LOCKED_UNTIL = Symbol.valueOf("com.microsoft:locked-until-utc");
    private static final long DOTNET_TICKS_AT_EPOCH = 621_355_968_000_000_000L;

    final Store store;
    final AmqpConnection connection;
    String session;

    private final Namespace namespace;
    private final Sender link;
    /** When the session's lock ends, or before that, the wait for a session. */
    private Instant until;

    ConsumerLink(Namespace namespace, AmqpConnection connection, Sender link, Store store) {
        this.namespace = namespace;
        this.connection = connection;
        this.link = link;
        this.store = store;
    }

    void attach() {
        Map<?, ?> filter = requireNonNullElse(((Source) link.getRemoteSource()).getFilter(), Map.of());
        if (store.description.kind() == Description.Kind.TOPIC
                || store.description.forwardTo().isPresent()) {
            throw Refusal.notAllowed("Cannot create a receiver on a topic, or on an entity that forwards.");
        }
        if (filter.containsKey(SESSION_FILTER) != store.description.requiresSession()) {
            throw Refusal.notAllowed("An entity takes session receivers if and only if it requires sessions.");
        }
        if (!store.description.requiresSession()) {
            AmqpConnection.open(link);
        } else if (filter.get(SESSION_FILTER) instanceof String named) {
            if (store.sessionOwners.containsKey(named)) {
                throw new Refusal(409, "com.microsoft:session-cannot-be-locked", "The session is locked.");
            }
            lockSession(named);
        } else {
            until = Instant.now()
                    .plusMillis(((Number) link.getRemoteProperties().get(TIMEOUT)).longValue());
        }
        link.setContext(this);
        namespace.consumers.add(this);
    }

    void serve(Instant now) {
        if (link.getLocalState() == EndpointState.UNINITIALIZED) {
            awaitSession(now);
        }
        while (link.getLocalState() == EndpointState.ACTIVE && link.getCredit() > 0) {
            Optional<Stored> next = firstAvailable(stored -> session == null || session.equals(stored.session()));
            if (next.isEmpty()) {
                return;
            }
            Lock lock = new Lock(this, store.available.remove(next.get().sequenceNumber));
            namespace.locks.put(lock.token, lock);
            AmqpConnection.transfer(link, lock.tag(), lock.stored.forClient(lock.until))
                    .setContext(lock.token);
        }
    }

    /** Applies the client's outcome, and confirms it by echoing it. */
    void settle(Delivery delivery) {
        DeliveryState outcome = delivery.getRemoteState();
        UUID token = (UUID) delivery.getContext();
        boolean inSession = session != null;
        try {
            if (outcome instanceof Rejected rejected) {
                namespace.settle(
                        token, inSession, "suspended", rejected.getError().getInfo());
            } else if (outcome instanceof Modified modified) {
                namespace.settle(token, inSession, "abandoned", modified.getMessageAnnotations());
            } else {
                namespace.settle(token, inSession, outcome instanceof Accepted ? "completed" : "released", null);
            }
            delivery.disposition(outcome);
        } catch (Refusal refusal) {
            delivery.disposition(refusal.rejected());
        }
        delivery.settle();
    }

    Instant renewSession() {
        until = Instant.now().plus(store.description.lockDuration());
        return until;
    }

    void expireSession(Instant now) {
        if (session != null && until.isBefore(now)) {
            namespace.unlock(lock -> lock.owner == this, true);
            refuse(Refusal.lockLost(true));
        }
    }

    void refuse(Refusal refusal) {
        detach();
        AmqpConnection.refuse(link, refusal);
    }

    /** A closed session is free at once and its messages are not counted. Other locks outlive their link. */
    void detach() {
        if (namespace.consumers.remove(this) && session != null) {
            store.sessionOwners.remove(session);
            namespace.unlock(lock -> lock.owner == this, false);
        }
    }

    private void awaitSession(Instant now) {
        Optional<Stored> head = firstAvailable(stored -> !store.sessionOwners.containsKey(stored.session()));
        if (head.isPresent()) {
            lockSession(head.get().session());
        } else if (until.isBefore(now)) {
            refuse(new Refusal(408, TIMEOUT.toString(), "No session became available in time."));
        }
    }

    private Optional<Stored> firstAvailable(Predicate<Stored> which) {
        return store.available.values().stream().filter(which).findFirst();
    }

    private void lockSession(String id) {
        session = id;
        store.sessionOwners.put(id, this);
        ((Source) link.getRemoteSource()).setFilter(Map.of(SESSION_FILTER, id));
        link.setProperties(
                Map.of(LOCKED_UNTIL, DOTNET_TICKS_AT_EPOCH + renewSession().toEpochMilli() * 10_000));
        AmqpConnection.open(link);
    }
}

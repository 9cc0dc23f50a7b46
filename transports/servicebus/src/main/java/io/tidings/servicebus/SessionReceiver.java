package io.tidings.servicebus;

import com.azure.messaging.servicebus.ServiceBusReceivedMessage;
import com.azure.messaging.servicebus.ServiceBusReceiverAsyncClient;
import com.azure.messaging.servicebus.ServiceBusSessionReceiverAsyncClient;
import io.tidings.Address;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Mono;

/**
 * Receives from an entity with sessions. A key is a session, the broker gives a session to one receiver at a time, and
 * each {@link Session} has one message out. It has a connection of its own, as nothing else ends a wait for a session.
 */
final class SessionReceiver extends BufferedReceiver {
    /** The SDK puts an entity's links in one AMQP session, whose handles are limited. */
    static final int MAX_SESSIONS = 200;

    private static final int MAX_ACCEPTING = 16;
    private static final Duration CLOSING = Duration.ofSeconds(2);

    final BrokerClock clock;

    private final ServiceBusSessionReceiverAsyncClient client;
    private final Map<Session, String> sessions = new HashMap<>();
    private final Disposable.Composite accepting = Disposables.composite();

    SessionReceiver(
            Address.Source source, Entity entity, Connection connection, BrokerClock clock, Duration lockDuration) {
        super(source, entity, connection, lockDuration);
        this.clock = clock;

        this.client = connection.sessions(entity);
    }

    @Override
    synchronized void demand(int missing) {
        int wanted = Math.min(Math.min(missing, MAX_ACCEPTING), MAX_SESSIONS - sessions.size());
        while (accepting.size() < wanted) {
            Disposable.Swap accept = Disposables.swap();
            accepting.add(accept);
            accept.update(Mono.defer(client::acceptNextSession)
                    .subscribeOn(SdkThreads.CALLS)
                    .subscribe(locked -> accepted(accept, locked), this::fail));
        }
    }

    @Override
    synchronized boolean blocks(ServiceBusReceivedMessage stored, Set<Lease> held) {
        return sessions.entrySet().stream()
                .anyMatch(session -> session.getValue().equals(stored.getSessionId())
                        && session.getKey().isBlocked(held));
    }

    @Override
    void shutDown(List<Lease> unsettled) {
        awaitReleased(() -> true, CLOSING);
        List<Session> open;
        synchronized (this) {
            open = List.copyOf(sessions.keySet());
        }
        accepting.dispose();
        open.forEach(Session::end);
        awaitReleased(sessions::isEmpty, CLOSING);
        client.close();
        connection.close();
    }

    synchronized void ended(Session session) {
        sessions.remove(session);
        notifyAll();
    }

    private synchronized void accepted(Disposable accept, ServiceBusReceiverAsyncClient locked) {
        accepting.remove(accept);
        Session session = new Session(this, locked);
        sessions.put(session, locked.getSessionId());
        if (isClosed()) {
            session.end();
        } else {
            session.start();
        }
        // The session may be waiting for a retry, so a running call must ask for another.
        notifyAll();
    }
}

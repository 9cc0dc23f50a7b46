package io.tidings.servicebus;

import com.azure.messaging.servicebus.ServiceBusReceivedMessage;
import com.azure.messaging.servicebus.ServiceBusReceiverAsyncClient;
import io.tidings.spi.Envelope;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.BaseSubscriber;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/**
 * One key's turn on this node. It takes the next message only when the last is completed or parked. A message that
 * waits for a retry stays at the head, locked, with its {@link Progress} stored in the session for whoever comes next.
 */
final class Session {
    private static final Logger LOG = System.getLogger(Session.class.getName());
    /** A busy key lets the others have their turn after this many messages. */
    private static final int MAX_TURN = 32;

    private static final Duration FIRST_MESSAGE = Duration.ofSeconds(5);
    private static final Duration NEXT_MESSAGE = Duration.ofMillis(200);

    private final SessionReceiver receiver;
    private final ServiceBusReceiverAsyncClient client;
    private final Link link = new Link();
    /** What the session is waiting for. Each step replaces the one before. */
    private final Disposable.Swap step = Disposables.swap();

    private final AtomicBoolean ended = new AtomicBoolean();
    private final Sinks.Empty<Void> broken = Sinks.empty();
    private volatile @Nullable Lease current;
    private volatile boolean delayed;
    private volatile int finished;

    Session(SessionReceiver receiver, ServiceBusReceiverAsyncClient client) {
        this.receiver = receiver;
        this.client = client;
    }

    void start() {
        client.receiveMessages().subscribe(link);
        next(FIRST_MESSAGE);
    }

    boolean isBlocked(Set<Lease> held) {
        return delayed || held.contains(current);
    }

    /** Closing the link frees the session and its head, which the broker does not count as a delivery. */
    void end() {
        if (ended.getAndSet(true)) {
            return;
        }
        step.dispose();
        Lease lease = current;
        if (lease != null) {
            receiver.forget(lease);
        }
        Mono.fromRunnable(() -> {
                    link.cancel();
                    client.close();
                })
                .subscribeOn(SdkThreads.BLOCKING)
                .doFinally(signal -> receiver.ended(this))
                .subscribe(null, this::abort);
    }

    private void next(Duration patience) {
        // Whichever comes first, the message or the end of the wait, clears this.
        link.expecting.set(true);
        step.update(Mono.delay(patience).subscribe(over -> {
            if (link.expecting.getAndSet(false)) {
                leave();
            }
        }));
        SdkThreads.CALLS.schedule(() -> link.request(1));
    }

    private void arrived(ServiceBusReceivedMessage message) {
        Progress fresh = new Progress(
                message.getSequenceNumber(),
                0,
                Instant.EPOCH,
                Wire.decode(message).headers());
        // Only the first message of a turn can have been out before.
        Mono<Progress> stored = finished > 0
                ? Mono.empty()
                : receiver.connection.limit(client.getSessionState()).mapNotNull(Progress::read);
        run(stored.filter(progress -> progress.sequenceNumber() == fresh.sequenceNumber())
                .defaultIfEmpty(fresh)
                .flatMap(progress -> handOut(message, progress)));
    }

    /**
     * Counts the delivery itself, since the broker does not when a session is closed. Renews the lock, since the core
     * takes each delivery to begin a full lease, and a run of quick ones would never make it renew.
     */
    private Mono<Void> handOut(ServiceBusReceivedMessage message, Progress progress) {
        return waitUntil(progress.due())
                .then(Mono.when(store(progress.handedOut()), receiver.connection.limit(client.renewSessionLock())))
                .then(Mono.fromRunnable(() -> {
                    Lease lease = new SessionLease(message, progress);
                    current = lease;
                    receiver.offer(lease);
                }));
    }

    private Mono<Void> waitUntil(Instant due) {
        Duration delay = Duration.between(receiver.clock.now(), due);
        if (delay.isNegative()) {
            return Mono.empty();
        }
        delayed = true;
        return receiver.keepLocked(client::renewSessionLock, delay).doOnSuccess(over -> delayed = false);
    }

    private Mono<Void> store(@Nullable Progress progress) {
        return receiver.connection.limit(
                Mono.defer(() -> client.setSessionState(progress == null ? null : progress.write())));
    }

    private void finished(ServiceBusReceivedMessage message) {
        int count = finished + 1;
        finished = count;
        if (count == MAX_TURN || Wire.isAloneInSession(message)) {
            leave();
        } else {
            next(NEXT_MESSAGE);
        }
    }

    /** Clears the state of a finished message, which would count against the entity's quota for ever. */
    private void leave() {
        run((finished > 0 ? store(null) : Mono.<Void>empty()).doOnSuccess(cleared -> end()));
    }

    private void run(Mono<Void> next) {
        Disposable.Swap running = Disposables.swap();
        if (step.update(running)) {
            running.update(next.subscribe(null, this::abort));
        }
    }

    private void abort(Throwable cause) {
        LOG.log(
                Level.DEBUG,
                "A session of the " + receiver.source + " ended early, and will be accepted again.",
                cause);
        end();
    }

    private final class Link extends BaseSubscriber<ServiceBusReceivedMessage> {
        final AtomicBoolean expecting = new AtomicBoolean();

        @Override
        protected void hookOnSubscribe(org.reactivestreams.Subscription subscription) {
            // One credit at a time keeps the order.
        }

        @Override
        protected void hookOnNext(ServiceBusReceivedMessage message) {
            if (expecting.getAndSet(false)) {
                arrived(message);
            }
        }

        @Override
        protected void hookOnError(Throwable cause) {
            abort(cause);
            broken.tryEmitEmpty();
        }

        @Override
        protected void hookOnComplete() {
            end();
            broken.tryEmitEmpty();
        }
    }

    private final class SessionLease extends Lease {
        private final Progress before;

        SessionLease(ServiceBusReceivedMessage message, Progress before) {
            super(
                    Session.this.receiver,
                    Session.this.client,
                    message,
                    new Envelope(before.headers(), Wire.decode(message).body()),
                    before.deliveries() + 1);
            this.before = before;
        }

        @Override
        Mono<Void> linkBroken() {
            return broken.asMono();
        }

        @Override
        Mono<Void> renew() {
            return this.client.renewSessionLock().then();
        }

        @Override
        Mono<Void> complete() {
            return super.complete().doOnSuccess(done -> finished(message));
        }

        @Override
        Mono<Void> park(Envelope parked) {
            return super.park(parked).doOnSuccess(done -> finished(message));
        }

        @Override
        Mono<Void> release() {
            return store(before).doOnSuccess(done -> end());
        }

        @Override
        Mono<Void> redeliver(Envelope changed, Duration delay) {
            Instant due = Session.this.receiver.clock.now().plus(delay);
            Progress retry = new Progress(before.sequenceNumber(), 0, due, changed.headers());
            return store(retry).doOnSuccess(done -> run(handOut(message, retry)));
        }

        @Override
        void lost() {
            end();
        }
    }
}

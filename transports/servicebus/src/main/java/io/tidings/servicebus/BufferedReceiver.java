package io.tidings.servicebus;

import com.azure.messaging.servicebus.ServiceBusReceivedMessage;
import com.azure.messaging.servicebus.models.ServiceBusMessageState;
import io.tidings.Address;
import io.tidings.spi.Delivery;
import io.tidings.spi.IMessageReceiver;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * Bridges the SDK's streams to {@link #receive}. Credit that the broker was given cannot be taken back, so messages also
 * arrive between calls. Nobody renews their locks, so they are given back unless a call takes them soon.
 *
 * <p>This object's monitor guards all fields, those of subclasses included.
 */
abstract class BufferedReceiver implements IMessageReceiver {
    private static final Logger LOG = System.getLogger(BufferedReceiver.class.getName());
    private static final long GRACE_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
    /** How long the broker gets to deliver when a call waits less than it takes to ask. */
    private static final Duration LOOK = Duration.ofSeconds(1);

    static final Duration ROUND_TRIP = Duration.ofMillis(50);
    private static final int LOOK_AHEAD = 32;

    final Address.Source source;
    final Entity entity;
    final Connection connection;
    private final Duration lockDuration;

    private final ArrayDeque<Lease> buffer = new ArrayDeque<>();
    private final Set<Lease> held = new HashSet<>();
    private @Nullable Throwable failure;
    private boolean called;
    private boolean receiving;
    private long lastCall;
    private int releasing;
    private boolean woken;
    private boolean closed;

    BufferedReceiver(Address.Source source, Entity entity, Connection connection, Duration lockDuration) {
        this.lockDuration = lockDuration;
        this.source = source;
        this.entity = entity;
        this.connection = connection;
        this.lastCall = System.nanoTime();
    }

    /** Sees to it that this many messages are on their way. Does not block. */
    abstract void demand(int missing);

    /** Whether a stored message is kept back by this receiver itself. */
    abstract boolean blocks(ServiceBusReceivedMessage stored, Set<Lease> held);

    /** Frees the messages that were never settled, and ends the links. */
    abstract void shutDown(List<Lease> unsettled);

    @Override
    public final List<Delivery> receive(int maxMessages, long maxBytes, Duration wait) {
        boolean tooShort = wait.compareTo(isFirstCall() ? LOOK : ROUND_TRIP) < 0;
        if (!awaitMessages(maxMessages, wait) && tooShort && mayHaveMessages()) {
            awaitMessages(maxMessages, LOOK);
        }
        return take(maxMessages, maxBytes);
    }

    @Override
    public final synchronized void wakeUp() {
        woken = true;
        notifyAll();
    }

    @Override
    public final void close() {
        List<Lease> unsettled;
        synchronized (this) {
            if (closed) {
                return;
            }
            closed = true;
            releaseBuffer();
            unsettled = List.copyOf(held);
            held.clear();
            notifyAll();
        }
        shutDown(unsettled);
    }

    final synchronized void offer(Lease lease) {
        buffer.add(lease);
        if (closed || (!receiving && System.nanoTime() - lastCall > GRACE_NANOS)) {
            releaseBuffer();
        } else {
            Schedulers.parallel().schedule(() -> releaseIfWaiting(lease), GRACE_NANOS, TimeUnit.NANOSECONDS);
            notifyAll();
        }
    }

    final synchronized void fail(Throwable cause) {
        failure = cause;
        notifyAll();
    }

    final synchronized boolean holds(Lease lease) {
        return held.contains(lease);
    }

    final synchronized void forget(Lease lease) {
        held.remove(lease);
    }

    final synchronized boolean isClosed() {
        return closed;
    }

    /** Waits until a condition holds and nothing is being given back. */
    final synchronized void awaitReleased(BooleanSupplier condition, Duration limit) {
        waitUntil(() -> failure != null || (releasing == 0 && condition.getAsBoolean()), limit);
    }

    /** Keeps a lock that the core no longer renews, and completes when the delay is over. */
    final Mono<Void> keepLocked(Supplier<Mono<?>> renewal, Duration delay) {
        return Flux.interval(Duration.ZERO, lockDuration.dividedBy(3))
                .onBackpressureDrop()
                .takeUntilOther(Mono.delay(delay))
                .concatMap(tick -> connection.limit(renewal.get()))
                .then();
    }

    /** The first call also has to wait for the link to open. */
    private synchronized boolean isFirstCall() {
        boolean first = !called;
        called = true;
        return first;
    }

    /** Returns false if the wait ran out. */
    private synchronized boolean awaitMessages(int maxMessages, Duration wait) {
        receiving = true;
        try {
            return waitUntil(
                    () -> {
                        if (!closed && failure == null && buffer.size() < maxMessages) {
                            demand(maxMessages - buffer.size());
                        }
                        return !buffer.isEmpty() || woken || closed || failure != null;
                    },
                    wait);
        } finally {
            receiving = false;
            lastCall = System.nanoTime();
        }
    }

    private synchronized boolean waitUntil(BooleanSupplier condition, Duration wait) {
        long deadline = System.nanoTime() + TimeUnit.NANOSECONDS.convert(wait);
        try {
            while (!condition.getAsBoolean()) {
                long left = deadline - System.nanoTime();
                if (left <= 0) {
                    return false;
                }
                TimeUnit.NANOSECONDS.timedWait(this, left);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return true;
    }

    /** A link never says that there is nothing to receive, but a peek does. */
    private boolean mayHaveMessages() {
        List<ServiceBusReceivedMessage> stored = connection
                .call(source, () -> connection.peek(entity, 0, LOOK_AHEAD))
                .orElseThrow();
        synchronized (this) {
            return stored.size() == LOOK_AHEAD
                    || stored.stream()
                            .anyMatch(message ->
                                    message.getState() == ServiceBusMessageState.ACTIVE && !blocks(message, held));
        }
    }

    private synchronized List<Delivery> take(int maxMessages, long maxBytes) {
        woken = false;
        if (failure != null) {
            throw Failures.translate(failure, source);
        }
        List<Delivery> taken = new ArrayList<>();
        long bytes = 0;
        while (!buffer.isEmpty() && taken.size() < maxMessages && (taken.isEmpty() || bytes < maxBytes)) {
            Lease lease = buffer.remove();
            held.add(lease);
            taken.add(new Delivery(source, lease.envelope, lease.count, lease));
            bytes += lease.envelope.body().length;
        }
        return taken;
    }

    private synchronized void releaseIfWaiting(Lease lease) {
        if (buffer.contains(lease)) {
            releaseBuffer();
        }
    }

    private synchronized void releaseBuffer() {
        while (!buffer.isEmpty()) {
            Lease lease = buffer.remove();
            releasing++;
            connection
                    .limit(Mono.defer(lease::release))
                    .doFinally(signal -> released())
                    .subscribe(null, cause -> {
                        lease.lost();
                        LOG.log(
                                Level.DEBUG,
                                "A message of the " + source + " comes back when its lock runs out.",
                                cause);
                    });
        }
    }

    private synchronized void released() {
        releasing--;
        notifyAll();
    }
}

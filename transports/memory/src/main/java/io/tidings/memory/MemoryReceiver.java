package io.tidings.memory;

import io.tidings.DestinationNotFoundException;
import io.tidings.spi.Delivery;
import io.tidings.spi.IDeliverySink;
import io.tidings.spi.IMessageReceiver;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Hands out one buffer's messages and keeps their leases. Guarded by the broker's lock. */
final class MemoryReceiver implements IMessageReceiver {
    /** The clock can jump, so a receiver looks this often while a message is delayed. */
    private static final Duration CLOCK_CHECK = Duration.ofMillis(20);

    final Buffer buffer;

    private final MemoryBroker broker;
    private final Clock clock;
    private final long leaseNanos;
    private final Consumer<MemoryReceiver> onClose;
    private final List<Lease> leases = new ArrayList<>();

    /** No lease runs out before this {@link System#nanoTime}. */
    private long nextExpiry;

    private int window = Integer.MAX_VALUE;
    private boolean woken;
    private boolean closed;

    MemoryReceiver(
            MemoryBroker broker, Buffer buffer, Clock clock, Duration lockDuration, Consumer<MemoryReceiver> onClose) {
        this.broker = broker;
        this.buffer = buffer;
        this.clock = clock;
        this.leaseNanos = lockDuration.toNanos();
        this.onClose = onClose;
        this.nextExpiry = System.nanoTime() + leaseNanos;
    }

    @Override
    public List<Delivery> receive(int maxMessages, long maxBytes, Duration wait) {
        long start = System.nanoTime();
        long patience = TimeUnit.NANOSECONDS.convert(wait);
        broker.lock.lock();
        try {
            while (!closed) {
                if (buffer.isDeleted()) {
                    throw new DestinationNotFoundException(buffer.source);
                }
                long nanos = System.nanoTime();
                Instant now = clock.instant();
                long pause = patience - (nanos - start);
                boolean over = woken || pause <= 0;
                for (MemoryReceiver receiver : buffer.receivers) {
                    pause = Math.min(pause, receiver.expireLeases(nanos));
                }
                buffer.promote(now);
                if (buffer.hasReady() && leases.size() < window) {
                    return take(Math.min(maxMessages, window - leases.size()), maxBytes, nanos);
                }
                if (over) {
                    break;
                }
                buffer.changed.awaitNanos(Math.min(pause, nanosUntilClockCheck(now)));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            woken = false;
            broker.lock.unlock();
        }
        return List.of();
    }

    @Override
    public void wakeUp() {
        broker.change(() -> {
            woken = true;
            buffer.changed.signalAll();
        });
    }

    @Override
    public void close() {
        broker.change(() -> {
            if (!closed) {
                closed = true;
                free(lease -> true);
                buffer.receivers.remove(this);
                buffer.idleSince = clock.instant();
                buffer.changed.signalAll();
                onClose.accept(this);
            }
        });
    }

    /** Hands over under the lock, so that nothing is still on its way once {@link #resize} or {@link #close} has returned. */
    void feed(IDeliverySink sink, Duration wait) {
        broker.change(() -> receive(Integer.MAX_VALUE, Long.MAX_VALUE, wait).forEach(sink::accept));
    }

    boolean isClosed() {
        return broker.locked(() -> closed);
    }

    /** Limits how many deliveries may be unsettled at once. */
    void resize(int size) {
        broker.change(() -> {
            window = size;
            buffer.changed.signalAll();
        });
    }

    void renew(Lease lease) {
        lease.expiry = System.nanoTime() + leaseNanos;
    }

    /** Ends a lease. The caller says what becomes of its message. */
    void end(Lease lease) {
        if (leases.size() == window) {
            buffer.changed.signalAll();
        }
        Lease last = leases.remove(leases.size() - 1);
        if (last.slot != lease.slot) {
            leases.set(lease.slot, last);
            last.slot = lease.slot;
        }
        lease.slot = Lease.ENDED;
    }

    /** Undoes a completion whose transaction rolled back. */
    void unpin(Lease lease) {
        lease.pinned = false;
        if (closed) {
            free(held -> true);
        } else {
            renew(lease);
        }
    }

    private List<Delivery> take(int maxMessages, long maxBytes, long nanos) {
        List<Delivery> taken = new ArrayList<>();
        long bytes = 0;
        do {
            Stored message = buffer.take();
            Lease lease = new Lease(this, message, nanos + leaseNanos, leases.size());
            leases.add(lease);
            taken.add(new Delivery(buffer.source, message.envelope, ++message.deliveries, lease));
            bytes += message.envelope.body().length;
        } while (buffer.hasReady() && taken.size() < maxMessages && bytes < maxBytes);
        return taken;
    }

    Stream<Stored> held() {
        return leases.stream().map(lease -> lease.message);
    }

    /** Frees the messages whose leases have run out, and returns the nanoseconds until another one can. */
    private long expireLeases(long nanos) {
        if (nanos - nextExpiry >= 0) {
            free(lease -> nanos - lease.expiry >= 0);
            long shortest = leases.stream()
                    .filter(lease -> !lease.pinned)
                    .mapToLong(lease -> lease.expiry - nanos)
                    .min()
                    .orElse(leaseNanos);
            nextExpiry = nanos + shortest;
        }
        return nextExpiry - nanos;
    }

    private void free(Predicate<Lease> which) {
        for (int i = leases.size() - 1; i >= 0; i--) {
            Lease lease = leases.get(i);
            if (!lease.pinned && which.test(lease)) {
                end(lease);
                buffer.putBack(lease.message);
            }
        }
    }

    private long nanosUntilClockCheck(Instant now) {
        Instant due = buffer.nextDue();
        return due == null
                ? Long.MAX_VALUE
                : Math.min(CLOCK_CHECK.toNanos(), TimeUnit.NANOSECONDS.convert(Duration.between(now, due)));
    }
}

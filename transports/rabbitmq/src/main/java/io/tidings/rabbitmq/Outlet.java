package io.tidings.rabbitmq;

import io.tidings.spi.Delivery;
import io.tidings.spi.IDeliverySink;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Where deliveries wait until the core has room for them, or asks for them. Thread-safe, and never waits for I/O. */
final class Outlet {
    /** A prefetch counts messages, so the bytes that the core holds, and those that wait here, need a bound of their own. */
    private static final long MAX_BYTES = 32 << 20;

    private final @Nullable IDeliverySink sink;
    private final Deque<Delivery> ready = new ArrayDeque<>();
    private int window;
    private int unsettled;
    private long unsettledBytes;
    private long readyBytes;
    private boolean woken;
    private @Nullable RuntimeException failure;

    /** @param sink null if the deliveries are to be {@linkplain #take taken} */
    Outlet(@Nullable IDeliverySink sink) {
        this.sink = sink;
    }

    synchronized void offer(Delivery delivery) {
        ready.add(delivery);
        readyBytes += size(delivery);
        flow();
    }

    synchronized boolean isFull() {
        return readyBytes >= MAX_BYTES;
    }

    synchronized void settled(int count, long bytes) {
        unsettled -= count;
        unsettledBytes -= bytes;
        flow();
    }

    /** Returns the window so far. */
    synchronized int resize(int newWindow) {
        int before = window;
        window = newWindow;
        flow();
        return before;
    }

    synchronized int waiting() {
        return ready.size();
    }

    /** Whether the core has stopped the stream. */
    synchronized boolean isHalted() {
        return sink != null && window == 0;
    }

    /** Takes back what the core has not seen. */
    synchronized List<Delivery> withdraw() {
        List<Delivery> unseen = List.copyOf(ready);
        ready.clear();
        readyBytes = 0;
        return unseen;
    }

    /** Waits until there is something to take, the stream has failed, or someone calls {@link #wakeUp}. */
    synchronized void await(Duration wait) {
        long start = System.nanoTime();
        long nanos = TimeUnit.NANOSECONDS.convert(wait);
        try {
            for (long left = nanos;
                    left > 0 && ready.isEmpty() && failure == null && !woken;
                    left = nanos - (System.nanoTime() - start)) {
                TimeUnit.NANOSECONDS.timedWait(this, left);
            }
            woken = false;
        } catch (InterruptedException e) {
            throw Failures.interrupted(e);
        }
    }

    synchronized void wakeUp() {
        woken = true;
        notifyAll();
    }

    synchronized List<Delivery> take(int maxMessages, long maxBytes) {
        if (failure != null) {
            throw failure;
        }
        List<Delivery> taken = new ArrayList<>();
        for (long bytes = 0;
                !ready.isEmpty() && taken.size() < maxMessages && (taken.isEmpty() || bytes < maxBytes); ) {
            Delivery next = handOut();
            taken.add(next);
            bytes += size(next);
        }
        return taken;
    }

    synchronized void fail(RuntimeException cause) {
        if (failure == null) {
            failure = cause;
            notifyAll();
            if (sink != null) {
                sink.fail(cause);
            }
        }
    }

    private void flow() {
        if (sink == null) {
            notifyAll();
            return;
        }
        while (failure == null && unsettled < window && unsettledBytes < MAX_BYTES && !ready.isEmpty()) {
            sink.accept(handOut());
        }
    }

    private Delivery handOut() {
        Delivery next = ready.remove();
        unsettled++;
        unsettledBytes += size(next);
        readyBytes -= size(next);
        return next;
    }

    static long size(Delivery delivery) {
        return delivery.envelope().body().length;
    }
}

package io.tidings.core.loop;

import io.tidings.spi.Delivery;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * One receiver or feed. Closing it frees its messages for other nodes, so once it is retired it stays open until the
 * last of them is settled: a failed fetch or a pause must not hand a running message to someone else.
 */
abstract sealed class Intake permits PullIntake, PushIntake {
    private static final Logger LOG = System.getLogger(Intake.class.getName());

    /** One for each lease, and one for the thread that fetches. */
    private final AtomicInteger users = new AtomicInteger(1);

    private final AtomicBoolean closed = new AtomicBoolean();
    private volatile boolean retired;

    /** Returns what has arrived, waiting if nothing has. */
    abstract List<Delivery> take(Demand demand, Duration wait);

    /** Stops the flow until the next {@link #take}, and returns what arrived unasked. */
    abstract List<Delivery> halt();

    /** Whether deliveries arrive unasked, and so must be taken even when there is no room for them. */
    abstract boolean isPushed();

    abstract void wakeUp();

    abstract void closeTransportSide();

    /** Tells the fetching thread to move on to a new intake. */
    final void retire() {
        retired = true;
        if (!closed.get()) {
            wakeUp();
        }
    }

    final boolean isRetired() {
        return retired;
    }

    final void hold(int count) {
        users.addAndGet(count);
    }

    final void letGo(int count) {
        if (users.addAndGet(-count) == 0) {
            close();
        }
    }

    static void letGo(List<Lease> leases) {
        int start = 0;
        for (int i = 1; i <= leases.size(); i++) {
            if (i == leases.size() || !leases.get(i).intake.equals(leases.get(start).intake)) {
                leases.get(start).intake.letGo(i - start);
                start = i;
            }
        }
    }

    final void close() {
        if (closed.compareAndSet(false, true)) {
            try {
                closeTransportSide();
            } catch (RuntimeException e) {
                LOG.log(Level.DEBUG, "A receiver did not close cleanly. Its broker frees what it held.", e);
            }
        }
    }
}

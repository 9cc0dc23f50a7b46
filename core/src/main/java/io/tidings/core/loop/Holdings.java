package io.tidings.core.loop;

import io.tidings.Address;
import io.tidings.core.connection.Connection;
import io.tidings.core.host.Deadline;
import io.tidings.core.host.Environment;
import io.tidings.core.host.IMessageObserver;
import io.tidings.core.host.IMessageObserver.Result;
import io.tidings.core.host.Signal;
import io.tidings.spi.Delivery;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * The leases that this node holds on one source. They enter and leave in batches under this object's lock, so workers
 * never take it. The counts are volatile so that the loop can wait on them without it.
 */
final class Holdings {
    final Settler settler;
    final Renewal renewal;

    /** Raised whenever there may be room for more. */
    final Signal changed = new Signal();

    /** Each lease knows its slot, so that it leaves in constant time. */
    private final List<Lease> leases = new ArrayList<>();

    private final long[] totals = new long[Result.values().length];
    private volatile int held;
    private volatile int detached;
    private volatile long bytes;

    /** @param busy whether more outcomes are about to follow, so that waiting a moment makes a larger batch */
    Holdings(
            Address.Source source,
            Connection connection,
            Environment environment,
            IMessageObserver observer,
            BooleanSupplier busy) {
        this.settler = new Settler(this, new Recorder(connection), environment.threads(), observer, busy);
        this.renewal = new Renewal(source, connection, environment.threads(), this);
    }

    synchronized List<Lease> add(List<Delivery> deliveries, Intake intake) {
        List<Lease> added = new ArrayList<>(deliveries.size());
        long now = System.nanoTime();
        long total = bytes;
        for (Delivery delivery : deliveries) {
            Lease lease = new Lease(delivery, this, intake, now);
            lease.slot = leases.size();
            leases.add(lease);
            added.add(lease);
            total += lease.size();
        }
        intake.hold(added.size());
        bytes = total;
        held = leases.size();
        return added;
    }

    synchronized void remove(List<Lease> settled, Result result) {
        long total = bytes;
        int stillDetached = detached;
        for (Lease lease : settled) {
            Lease last = leases.remove(leases.size() - 1);
            if (lease.slot < leases.size()) {
                leases.set(lease.slot, last);
                last.slot = lease.slot;
            }
            total -= lease.size();
            stillDetached -= lease.detached ? 1 : 0;
        }
        totals[index(result)] += settled.size();
        bytes = total;
        detached = stillDetached;
        held = leases.size();
    }

    void detach(Lease lease) {
        synchronized (this) {
            if (!lease.isSettled() && !lease.detached) {
                lease.detached = true;
                detached = detached + 1;
            }
        }
        changed.raise();
    }

    synchronized List<Lease> snapshot() {
        return List.copyOf(leases);
    }

    synchronized long total(Result result) {
        return totals[index(result)];
    }

    /** The deliveries that workers have dealt with, one way or another. */
    long processed() {
        return total(Result.COMPLETED) + total(Result.RETRIED) + total(Result.PARKED);
    }

    int held() {
        return held;
    }

    /** The leases that wait for a worker, are being worked on, or wait for their outcome to be recorded. */
    int active() {
        return held - detached;
    }

    long bytes() {
        return bytes;
    }

    /** Gives back whatever has no outcome yet, and waits until all outcomes are recorded or the deadline passes. */
    void close(Deadline deadline) {
        snapshot().forEach(lease -> lease.settle(Outcome.RELEASE));
        changed.await(() -> held == 0, deadline);
        renewal.stop();
    }

    @SuppressWarnings("EnumOrdinal") // the index never leaves this object
    private static int index(Result result) {
        return result.ordinal();
    }
}

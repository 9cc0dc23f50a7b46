package io.tidings.core.loop;

import static java.util.Objects.requireNonNullElse;

import io.tidings.core.host.IMessageObserver;
import io.tidings.core.host.IMessageObserver.Result;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Collects outcomes from the workers, and has them recorded in batches by one thread, which runs while there are any. */
final class Settler {
    private static final long LINGER_STEP_NANOS = 500_000;
    private static final int LINGER_STEPS = 10;

    private final Holdings holdings;
    private final Recorder recorder;
    private final Executor executor;
    private final IMessageObserver observer;
    private final BooleanSupplier busy;

    private final ConcurrentLinkedQueue<Lease> queue = new ConcurrentLinkedQueue<>();

    /** Counts a lease after it is in the queue, and until it is recorded. Whoever raises it from 0 starts the thread. */
    private final AtomicInteger pending = new AtomicInteger();

    private volatile boolean urgent;

    Settler(Holdings holdings, Recorder recorder, Executor executor, IMessageObserver observer, BooleanSupplier busy) {
        this.holdings = holdings;
        this.recorder = recorder;
        this.executor = executor;
        this.observer = observer;
        this.busy = busy;
    }

    void add(Lease lease) {
        queue.add(lease);
        if (pending.getAndIncrement() == 0) {
            try {
                executor.execute(this::drain);
            } catch (RejectedExecutionException e) {
                drain(); // the container gives no more threads while it stops, but the outcome still counts
            }
        }
    }

    /** Adds a lease whose outcome someone is waiting for. */
    void addUrgent(Lease lease) {
        urgent = true;
        add(lease);
    }

    private void drain() {
        int count;
        do {
            linger();
            count = pending.get();
            Map<Class<?>, List<Lease>> byOutcome = new LinkedHashMap<>();
            for (int i = 0; i < count; i++) {
                Lease lease = queue.remove();
                byOutcome
                        .computeIfAbsent(lease.outcome().getClass(), kind -> new ArrayList<>())
                        .add(lease);
            }
            byOutcome.values().forEach(alike -> recorder.record(alike, this::finish));
        } while (pending.addAndGet(-count) > 0);
    }

    /** Waits a few milliseconds at most, and only while workers have more to do and the batch is still small. */
    private void linger() {
        for (int step = 0;
                step < LINGER_STEPS && !urgent && busy.getAsBoolean() && pending.get() < holdings.active() / 4;
                step++) {
            LockSupport.parkNanos(LINGER_STEP_NANOS);
        }
        urgent = false;
    }

    private void finish(List<Lease> leases, Result result) {
        for (Lease lease : leases) {
            observer.settled(
                    lease.delivery(),
                    result,
                    requireNonNullElse(
                            lease.outcome().envelope(), lease.delivery().envelope()));
        }
        Intake.letGo(leases);
        holdings.remove(leases, result);
        leases.forEach(lease -> lease.recorded(result));
        holdings.changed.raise();
    }
}

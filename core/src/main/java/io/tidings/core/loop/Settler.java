package io.tidings.core.loop;

import static java.util.Objects.requireNonNullElse;

import io.tidings.core.host.IMessageObserver;
import io.tidings.core.host.IMessageObserver.Result;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Collects outcomes from the workers, and has them recorded in batches by one thread, which runs while there are any. */
final class Settler {
    private static final long LINGER_STEP_NANOS = 500_000;
    private static final int LINGER_STEPS = 10;
    private static final Pile TAKEN = new Pile(null, null);

    private final Holdings holdings;
    private final Recorder recorder;
    private final Executor executor;
    private final IMessageObserver observer;
    private final BooleanSupplier busy;

    /** The leases that the thread has yet to take, latest first. Null while no thread runs; whoever ends that starts one. */
    private final AtomicReference<@Nullable Pile> pile = new AtomicReference<>();

    private volatile boolean urgent;

    /** A stack, as a worker then pays for one contended write where a queue and its count would take three. */
    private record Pile(@Nullable Lease top, @Nullable Pile rest) {}

    Settler(Holdings holdings, Recorder recorder, Executor executor, IMessageObserver observer, BooleanSupplier busy) {
        this.holdings = holdings;
        this.recorder = recorder;
        this.executor = executor;
        this.observer = observer;
        this.busy = busy;
    }

    void add(Lease lease) {
        if (pile.getAndUpdate(rest -> new Pile(lease, rest)) == null) {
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
        do {
            Map<Class<?>, List<Lease>> byOutcome = new LinkedHashMap<>();
            for (Lease lease : gather()) {
                byOutcome
                        .computeIfAbsent(lease.outcome().getClass(), kind -> new ArrayList<>())
                        .add(lease);
            }
            byOutcome.values().forEach(alike -> recorder.record(alike, this::finish));
        } while (!pile.compareAndSet(TAKEN, null));
    }

    /** Waits a few milliseconds at most, and only while workers have more to do and the batch is still small. */
    private List<Lease> gather() {
        List<Lease> batch = new ArrayList<>();
        takeInto(batch);
        for (int step = 0;
                step < LINGER_STEPS && !urgent && busy.getAsBoolean() && batch.size() < holdings.active() / 4;
                step++) {
            LockSupport.parkNanos(LINGER_STEP_NANOS);
            takeInto(batch);
        }
        if (urgent) {
            urgent = false;
            takeInto(batch);
        }
        return batch;
    }

    private void takeInto(List<Lease> batch) {
        int before = batch.size();
        for (Pile next = pile.getAndSet(TAKEN); next != null && next.top != null; next = next.rest) {
            batch.add(next.top);
        }
        Collections.reverse(batch.subList(before, batch.size()));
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

package io.tidings.core.send;

import static java.util.Objects.requireNonNull;

import io.tidings.Address;
import io.tidings.TransportUnavailableException;
import io.tidings.core.host.Deadline;
import io.tidings.core.host.Environment;
import io.tidings.spi.OutgoingMessage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Sends in the background, in order for each destination. Whatever gathers while one batch is on its way forms the
 * next, so no timer delays a lone message. Memory is bounded: a sender waits for room.
 */
final class AsyncLanes {
    private static final int MAX_BYTES = 32 << 20;
    private static final int OVERHEAD_BYTES = 1024;

    private record Pending(OutgoingMessage message, Consumer<@Nullable Throwable> done) {}

    private final Environment environment;
    private final BiConsumer<Address, List<OutgoingMessage>> send;
    private final Semaphore room = new Semaphore(MAX_BYTES);

    /** Guards itself. A destination has an entry exactly while a thread is sending to it. */
    private final Map<Address, List<Pending>> lanes = new HashMap<>();

    AsyncLanes(Environment environment, BiConsumer<Address, List<OutgoingMessage>> send) {
        this.environment = environment;
        this.send = send;
    }

    /** @param done told once that the message is stored, or why it is not */
    void add(Address destination, OutgoingMessage message, Consumer<@Nullable Throwable> done) {
        if (!acquire(cost(message), environment.waitTimeout())) {
            done.accept(new TransportUnavailableException(
                    "Earlier asynchronous sends are still pending, and there is no room for more."));
            return;
        }
        boolean idle;
        synchronized (lanes) {
            idle = !lanes.containsKey(destination);
            lanes.computeIfAbsent(destination, key -> new ArrayList<>()).add(new Pending(message, done));
        }
        if (idle) {
            try {
                environment.threads().execute(() -> drain(destination));
            } catch (RejectedExecutionException e) {
                drain(destination);
            }
        }
    }

    /** Waits until nothing is pending, or the deadline passes. */
    void flush(Deadline deadline) {
        if (acquire(MAX_BYTES, deadline.remaining())) {
            room.release(MAX_BYTES);
        }
    }

    private void drain(Address destination) {
        for (List<Pending> batch = next(destination); !batch.isEmpty(); batch = next(destination)) {
            Throwable failure = null;
            try {
                send.accept(destination, batch.stream().map(Pending::message).toList());
            } catch (RuntimeException | Error e) {
                failure = e;
            }
            room.release(
                    batch.stream().mapToInt(pending -> cost(pending.message())).sum());
            report(batch, failure);
        }
    }

    /** On another thread, since a caller's continuation may block, or wait for a later send on this very lane. */
    private void report(List<Pending> batch, @Nullable Throwable failure) {
        Runnable report = () -> batch.forEach(pending -> pending.done().accept(failure));
        try {
            environment.threads().execute(report);
        } catch (RejectedExecutionException e) {
            report.run();
        }
    }

    private List<Pending> next(Address destination) {
        synchronized (lanes) {
            List<Pending> batch = requireNonNull(lanes.remove(destination));
            if (!batch.isEmpty()) {
                lanes.put(destination, new ArrayList<>());
            }
            return batch;
        }
    }

    private boolean acquire(int bytes, Duration wait) {
        try {
            return room.tryAcquire(bytes) || room.tryAcquire(bytes, wait.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private static int cost(OutgoingMessage message) {
        return (int) Math.min(MAX_BYTES, (long) message.envelope().body().length + OVERHEAD_BYTES);
    }
}

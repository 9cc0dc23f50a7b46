package io.tidings.rabbitmq;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The transport's threads. None starts before it is needed, and all end in {@link #close}. */
final class Threads implements AutoCloseable {
    private static final long JOIN_MILLIS = 5_000;

    private final Set<Thread> plain = ConcurrentHashMap.newKeySet();
    private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1, this::newPlain);
    private final ExecutorService workers;

    Threads(ThreadFactory managed) {
        workers = Executors.newCachedThreadPool(managed);
        timer.setRemoveOnCancelPolicy(true);
        timer.setRejectedExecutionHandler(new ThreadPoolExecutor.DiscardPolicy());
    }

    /**
     * A thread for sockets and timers, which runs no application code. It is not the container's, because a server may
     * hold those back during startup, when a send must already work.
     */
    Thread newPlain(Runnable task) {
        plain.removeIf(thread -> thread.getState() == Thread.State.TERMINATED);
        Thread thread = new Thread(null, task, "tidings-rabbitmq", 0, false);
        thread.setDaemon(true);
        plain.add(thread);
        return thread;
    }

    /** Runs a task that may block. */
    void run(Runnable task) {
        workers.execute(task);
    }

    /** Runs a task that may block, after a delay. */
    void runAfter(Duration delay, Runnable task) {
        var _ = after(delay, () -> run(task));
    }

    /** Runs a brief task once. */
    Future<?> after(Duration delay, Runnable task) {
        return timer.schedule(task, delay.toNanos(), TimeUnit.NANOSECONDS);
    }

    /** Runs a brief task until it is cancelled. */
    Future<?> every(Duration period, Runnable task) {
        return timer.scheduleWithFixedDelay(task, period.toNanos(), period.toNanos(), TimeUnit.NANOSECONDS);
    }

    @Override
    public void close() {
        timer.shutdownNow();
        workers.shutdownNow();
        try {
            workers.awaitTermination(JOIN_MILLIS, TimeUnit.MILLISECONDS);
            for (Thread thread : plain) {
                thread.join(JOIN_MILLIS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}

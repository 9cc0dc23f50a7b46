package io.tidings.core.host;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;

/** The core's threads. They come from the host as work needs them, and end when they have been idle for a minute. */
public final class Threads implements Executor {
    private static final Logger LOG = System.getLogger(Threads.class.getName());
    private static final Duration INTERRUPT_GRACE = Duration.ofSeconds(3);

    private final IHost host;
    private final AtomicInteger made = new AtomicInteger();
    private final ExecutorService pool = Executors.newCachedThreadPool(this::newThread);
    private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1, this::newThread);

    Threads(IHost host) {
        this.host = host;
        timer.setRemoveOnCancelPolicy(true);
    }

    /** Makes a thread that whoever asks must end. */
    public Thread newThread(Runnable task) {
        Thread thread;
        try {
            thread = host.threads().newThread(task);
        } catch (IllegalStateException e) {
            // This is how a ManagedThreadFactory says that it has been stopped.
            throw new RejectedExecutionException("The container gives no more threads.", e);
        }
        if (thread == null) {
            throw new RejectedExecutionException("The container gives no more threads.");
        }
        thread.setName("tidings-" + made.incrementAndGet());
        return thread;
    }

    @Override
    public void execute(Runnable task) {
        pool.execute(task);
    }

    /** Repeats a task until the result is cancelled. A run that is slow or throws delays only this task's next one. */
    public Future<?> every(Duration period, Runnable task) {
        return every(period, () -> true, task);
    }

    /** Skips the runs that are not needed. The timer's thread asks, so they wake no other, and the test must not block. */
    public Future<?> every(Duration period, BooleanSupplier needed, Runnable task) {
        AtomicBoolean running = new AtomicBoolean();
        Runnable once = () -> {
            try {
                task.run();
            } catch (RuntimeException e) {
                LOG.log(Level.WARNING, "A periodic task failed, and will run again in " + period + ".", e);
            } finally {
                running.set(false);
            }
        };
        Runnable tick = () -> {
            if (needed.getAsBoolean() && running.compareAndSet(false, true)) {
                try {
                    pool.execute(once);
                } catch (RejectedExecutionException e) {
                    running.set(false); // a throw would cancel every later run
                }
            }
        };
        return timer.scheduleAtFixedRate(tick, period.toNanos(), period.toNanos(), TimeUnit.NANOSECONDS);
    }

    /** Interrupts whatever still runs, and waits briefly for it to end. */
    public void stop() {
        timer.shutdownNow();
        pool.shutdownNow();
        try {
            if (!pool.awaitTermination(INTERRUPT_GRACE.toMillis(), TimeUnit.MILLISECONDS)) {
                LOG.log(Level.WARNING, "A handler or a connection attempt ignores its interrupt, and goes on running.");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}

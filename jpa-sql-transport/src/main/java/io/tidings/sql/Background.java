package io.tidings.sql;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A thread of the transport that sleeps until it is nudged or its time has come. */
final class Background implements AutoCloseable {
    private static final Logger LOG = System.getLogger(Background.class.getName());
    private static final long JOIN_MILLIS = 2_000;

    private final String name;
    private final ThreadFactory threads;
    private final Runnable loop;
    private final Alarm alarm = new Alarm();
    private volatile @Nullable Thread thread;
    private volatile boolean closed;

    /** The loop must return once {@link #isOpen} is false. */
    Background(String name, ThreadFactory threads, Runnable loop) {
        this.name = name;
        this.threads = threads;
        this.loop = loop;
    }

    void start() {
        if (thread != null) {
            return;
        }
        synchronized (this) {
            if (thread == null && !closed) {
                Thread made = threads.newThread(this::keepRunning);
                made.start();
                thread = made;
            }
        }
    }

    /** False once closed, or once the container has interrupted the calling loop to shut down. */
    boolean isOpen() {
        return !closed && !Thread.currentThread().isInterrupted();
    }

    /** Ends the running or else the next sleep, within this many nanoseconds. */
    void nudge(long nanos) {
        alarm.ringIn(nanos);
    }

    void sleep(long nanos) {
        alarm.sleep(nanos);
    }

    @Override
    public void close() {
        Thread running;
        synchronized (this) {
            closed = true;
            running = thread;
        }
        alarm.ringIn(0);
        if (running == null) {
            return;
        }
        try {
            running.join(JOIN_MILLIS);
            // A last resort, for one that waits for the pool: an interrupt can close the file of an embedded database.
            running.interrupt();
            running.join(JOIN_MILLIS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        if (running.isAlive()) {
            LOG.log(Level.WARNING, "The thread {0} still waits for the database, and ends when that wait does.", name);
        }
    }

    /** Not even running out of memory for a moment may end the thread, or its node would stop hearing of work. */
    private void keepRunning() {
        Thread.currentThread().setName(name);
        do {
            try {
                loop.run();
            } catch (RuntimeException | Error e) {
                LOG.log(Level.ERROR, "The thread " + name + " failed, and starts again in a second.", e);
                LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(1));
                nudge(0);
            }
        } while (isOpen());
    }
}

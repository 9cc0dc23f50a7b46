package io.tidings.sql;

import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

/** Keeps the earliest time that anyone has asked for, until one thread has slept up to it. Thread-safe. */
final class Alarm implements Runnable {
    /** Far enough for any wait, and near enough for {@link System#nanoTime} to compare. */
    private static final long FOREVER = Long.MAX_VALUE / 4;

    private final ReentrantLock lock = new ReentrantLock();
    private final Condition moved = lock.newCondition();
    private long ringsAt = System.nanoTime() + FOREVER;

    /** Rings now. */
    @Override
    public void run() {
        ringIn(0);
    }

    void ringIn(long nanos) {
        long time = System.nanoTime() + Math.min(nanos, FOREVER);
        lock.lock();
        try {
            if (time - ringsAt < 0) {
                ringsAt = time;
                moved.signalAll();
            }
        } finally {
            lock.unlock();
        }
    }

    /** The nanoseconds until it rings. */
    long remaining() {
        lock.lock();
        try {
            return ringsAt - System.nanoTime();
        } finally {
            lock.unlock();
        }
    }

    /**
     * Sleeps at most this long. Returns whether the alarm rang, which clears it. An interrupt ends the sleep and stays
     * set.
     */
    boolean sleep(long nanos) {
        long end = System.nanoTime() + Math.min(nanos, FOREVER);
        lock.lock();
        try {
            for (long now = System.nanoTime(); now - ringsAt < 0; now = System.nanoTime()) {
                if (now - end >= 0) {
                    return false;
                }
                moved.awaitNanos(Math.min(end - now, ringsAt - now));
            }
            ringsAt = System.nanoTime() + FOREVER;
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        } finally {
            lock.unlock();
        }
    }
}

package io.tidings.core.host;

import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Lets threads wait for a condition that other threads make true. */
public final class Signal {
    /** Makes the waiting threads test their conditions again. */
    public synchronized void raise() {
        notifyAll();
    }

    /**
     * Waits until the condition holds, and returns false if the deadline or an interrupt comes first. The interrupt
     * stays set. The condition is tested under this signal's lock, so it must take no other.
     */
    public synchronized boolean await(BooleanSupplier condition, Deadline deadline) {
        while (!condition.getAsBoolean()) {
            if (deadline.hasPassed()) {
                return false;
            }
            try {
                TimeUnit.NANOSECONDS.timedWait(this, deadline.remaining().toNanos());
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                return false;
            }
        }
        return true;
    }
}

package io.tidings.core.host;

import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Keeps objects that are worth using again, about one for each thread. A shared queue would make every handler thread
 * fight over one cache line, and a thread-local would pin the application to a server's thread.
 */
public final class Spares<T> {
    private static final int SLOTS = 64;

    /** Puts each slot on a cache line of its own. */
    private static final int SPACING = 16;

    private final AtomicReferenceArray<@Nullable T> slots = new AtomicReferenceArray<>(SLOTS * SPACING);

    /** Returns null if there is none to hand. */
    public @Nullable T take() {
        return slots.getAndSet(slot(), null);
    }

    /** Returns false if there is no room for it. */
    public boolean put(T spare) {
        return slots.compareAndSet(slot(), null, spare);
    }

    private static int slot() {
        return (int) (Thread.currentThread().threadId() % SLOTS) * SPACING;
    }
}

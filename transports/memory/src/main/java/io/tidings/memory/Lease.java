package io.tidings.memory;

/** The receipt of one delivery. Guarded by the broker's lock. */
final class Lease {
    static final int ENDED = -1;

    final MemoryReceiver receiver;
    final Stored message;

    /** By {@link System#nanoTime}, so that a test which moves the clock takes no message from a running handler. */
    long expiry;

    /** Its index among the receiver's leases, or {@link #ENDED}. */
    int slot;

    /** Whether an open transaction has completed it. Until that ends, nothing can take the message away. */
    boolean pinned;

    Lease(MemoryReceiver receiver, Stored message, long expiry, int slot) {
        this.receiver = receiver;
        this.message = message;
        this.expiry = expiry;
        this.slot = slot;
    }

    boolean isLive() {
        return slot != ENDED && !receiver.buffer.isDeleted();
    }
}

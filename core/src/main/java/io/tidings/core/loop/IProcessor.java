package io.tidings.core.loop;

/** Decides what becomes of each delivery of a {@link ReceiveLoop}. */
@FunctionalInterface
public interface IProcessor {
    /** Runs on a worker. Settles the lease, now or later, and does not throw. */
    void process(Lease lease);

    /** While this is false the loop fetches nothing, for example because something that the work needs is down. */
    default boolean isReady() {
        return true;
    }
}

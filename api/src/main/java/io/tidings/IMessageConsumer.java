package io.tidings;

/** A running handler. */
public interface IMessageConsumer extends AutoCloseable {
    /** The queue or subscription that it consumes; the first one, for a sealed type whose subtypes have several. */
    Address.Source source();

    /** Blocks until this consumer is closed or the application stops. */
    void awaitClose() throws InterruptedException;

    /**
     * Stops handing messages to the handler. Closing the last consumer of a source also waits, up to {@code
     * tidings.shutdown-timeout}, for running handlers, and returns the messages that have not started.
     */
    @Override
    void close();
}

package io.tidings.spi;

/** A stream of deliveries from one source. */
public interface IMessageFeed extends AutoCloseable {
    /** Changes how many deliveries may be unsettled at once. The core calls this rarely; 0 stops the stream. */
    void resize(int window);

    /** Makes the settlements so far permanent, and frees the messages that are still held. */
    @Override
    void close();
}

package io.tidings;

import java.util.Map;

/**
 * One delivery of a message. It can be settled once, from any thread: a second {@code complete} or {@code reject}
 * throws {@link IllegalStateException}.
 */
public interface IReceivedMessage<T> {
    T body();

    /** The id that the send returned. Retries and replays keep it. */
    String id();

    /** The sender's headers and those of {@link MessageHeaders}. */
    Map<String, String> headers();

    /** Which attempt this is, from 1. */
    int attempt();

    Address.Source source();

    /**
     * Removes the message from its source. Inside a transactional handler this takes effect with the commit.
     *
     * @throws LeaseLostException if another delivery has taken its place
     */
    void complete();

    /** Retries the message after the policy's backoff, or parks it if this was its last attempt. */
    default void reject() {
        reject(RejectOptions.defaults());
    }

    void reject(RejectOptions options);

    /**
     * Extends the lease now. Leases are renewed anyway, so this mainly proves that the message is still held.
     *
     * @throws LeaseLostException if another delivery has taken its place
     * @throws UnsupportedOperationException if the transport has no leases
     */
    void renewLock();

    /**
     * Answers {@link IQueue#request}, as returning a value from an {@link Incoming} method does. Does nothing if the
     * sender expects no answer.
     */
    void reply(Object answer);
}

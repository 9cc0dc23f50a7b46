package io.tidings;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Sends work to one consumer, and receives it. Thread-safe.
 *
 * <p>A send inside a JTA transaction is delivered if and only if that transaction commits. Any other send is stored
 * when the call returns. Every send throws {@link InvalidMessageException} for a message that is too large, is a
 * collection or cannot be serialized, {@link UnsupportedOperationException} for an option that the transport cannot
 * honour, and {@link MessagingException} when the transport fails.
 */
public interface IQueue {
    /** Sends a message to the queue that its class is routed to, and returns its id. */
    default String enqueue(Object message) {
        return enqueue(message, SendOptions.defaults());
    }

    String enqueue(Object message, SendOptions options);

    /**
     * Like {@link #enqueue(Object)}, but the result completes once the message is stored. The call itself checks the
     * message, joins the current transaction, and waits while too many earlier sends are pending.
     */
    default CompletableFuture<String> enqueueAsync(Object message) {
        return enqueueAsync(message, SendOptions.defaults());
    }

    CompletableFuture<String> enqueueAsync(Object message, SendOptions options);

    /** Sends messages of any types, and returns their ids in order. If one is invalid, none is sent. */
    default List<String> enqueueBatch(Collection<?> messages) {
        return enqueueBatch(messages, SendOptions.defaults());
    }

    List<String> enqueueBatch(Collection<?> messages, SendOptions options);

    /** Takes the next message of a type. The caller must settle it; until then its lease is renewed. */
    default <T> Optional<IReceivedMessage<T>> receive(Class<T> type) {
        return receive(type, ReceiveOptions.defaults());
    }

    <T> Optional<IReceivedMessage<T>> receive(Class<T> type, ReceiveOptions options);

    /** Takes the next message of any type, undecoded, from the options' source or route type, or the default queue. */
    default Optional<IReceivedMessage<byte[]>> receive(ReceiveOptions options) {
        return receive(byte[].class, options);
    }

    /**
     * Starts handling messages of a type and its subtypes. Consumers of one type take turns.
     *
     * @throws IllegalStateException if the consumer's key is in use with another handler or other options, or its
     *     {@code maxConcurrency} differs from that of another consumer of the queue
     */
    default <T> IMessageConsumer startConsumer(Class<T> type, IMessageHandler<T> handler) {
        return startConsumer(type, handler, ConsumerOptions.defaults());
    }

    <T> IMessageConsumer startConsumer(Class<T> type, IMessageHandler<T> handler, ConsumerOptions options);

    /** Starts a catch-all, which gets undecoded whatever no other consumer of the queue takes. */
    default IMessageConsumer startConsumer(IMessageHandler<byte[]> handler, ConsumerOptions options) {
        return startConsumer(byte[].class, handler, options);
    }

    /** Consumes until the calling thread is interrupted or the application stops. */
    default <T> void runConsumer(Class<T> type, IMessageHandler<T> handler) throws InterruptedException {
        runConsumer(type, handler, ConsumerOptions.defaults());
    }

    default <T> void runConsumer(Class<T> type, IMessageHandler<T> handler, ConsumerOptions options)
            throws InterruptedException {
        try (IMessageConsumer consumer = startConsumer(type, handler, options)) {
            consumer.awaitClose();
        }
    }

    /** Like {@link #request(Object, Class, Duration)}, with a timeout of 30 seconds. */
    default <R> R request(Object message, Class<R> replyType) {
        return request(message, replyType, Duration.ofSeconds(30));
    }

    /**
     * Enqueues a message outside the current transaction, and waits for what its handler returns.
     *
     * @throws RequestReplyException if no answer comes in time, the handler fails, or the transport is down
     */
    <R> R request(Object message, Class<R> replyType, Duration timeout);
}

package io.tidings;

import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Sends events to every subscriber, and subscribes to them. Thread-safe. Sends behave as on {@link IQueue}. */
public interface IPubSub {
    /** Sends a message to the topic that its class is routed to, and returns its id. With no subscription it is discarded. */
    default String publish(Object message) {
        return publish(message, SendOptions.defaults());
    }

    String publish(Object message, SendOptions options);

    /** Publishes in the manner of {@link IQueue#enqueueAsync(Object)}. */
    default CompletableFuture<String> publishAsync(Object message) {
        return publishAsync(message, SendOptions.defaults());
    }

    CompletableFuture<String> publishAsync(Object message, SendOptions options);

    /** Publishes messages of any types, and returns their ids in order. If one is invalid, none is sent. */
    default List<String> publishBatch(Collection<?> messages) {
        return publishBatch(messages, SendOptions.defaults());
    }

    List<String> publishBatch(Collection<?> messages, SendOptions options);

    /**
     * Starts handling events of a type and its subtypes, and returns once the subscription is bound. The subscription
     * is named after {@code tidings.service} unless the options name it. With {@code byte[].class} the handler is a
     * catch-all that gets bodies undecoded.
     */
    default <T> IMessageSubscription subscribe(Class<T> type, IMessageHandler<T> handler) {
        return subscribe(type, handler, ConsumerOptions.defaults());
    }

    <T> IMessageSubscription subscribe(Class<T> type, IMessageHandler<T> handler, ConsumerOptions options);
}

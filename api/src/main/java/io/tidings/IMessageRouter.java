package io.tidings;

/**
 * Says where a type is sent. The first of these decides: a route for the type itself, a route for its nearest
 * supertype, {@link MessageRoute}, the default queue or topic, the convention.
 */
public interface IMessageRouter {
    Address.Queue queueOf(Class<?> type);

    Address.Topic topicOf(Class<?> type);
}

package io.tidings;

/** Handles messages, on several threads at once. Returning completes a message and throwing rejects it. */
@FunctionalInterface
public interface IMessageHandler<T> {
    void handle(IReceivedMessage<T> message) throws Exception;
}

package io.tidings.core;

import io.tidings.Address;
import io.tidings.ConsumerOptions;
import io.tidings.IMessageConsumer;
import io.tidings.IMessageHandler;
import io.tidings.IQueue;
import io.tidings.IReceivedMessage;
import io.tidings.ReceiveOptions;
import io.tidings.SendOptions;
import io.tidings.core.dispatch.ConsumerHandles;
import io.tidings.core.dispatch.PullReceiver;
import io.tidings.core.routing.Routes;
import io.tidings.core.send.Requests;
import io.tidings.core.send.Sender;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** {@link IQueue}, over the parts that it shares with {@link PubSub}. */
final class Queues implements IQueue {
    private final Routes<Address.Queue> routes;
    private final Sender sender;
    private final ConsumerHandles handles;
    private final PullReceiver receiver;
    private final Requests requests;

    Queues(
            Routes<Address.Queue> routes,
            Sender sender,
            ConsumerHandles handles,
            PullReceiver receiver,
            Requests requests) {
        this.routes = routes;
        this.sender = sender;
        this.handles = handles;
        this.receiver = receiver;
        this.requests = requests;
    }

    @Override
    public String enqueue(Object message, SendOptions options) {
        return sender.send(routes, message, options);
    }

    @Override
    public CompletableFuture<String> enqueueAsync(Object message, SendOptions options) {
        return sender.sendAsync(routes, message, options);
    }

    @Override
    public List<String> enqueueBatch(Collection<?> messages, SendOptions options) {
        return sender.sendBatch(routes, messages, options);
    }

    @Override
    public <T> Optional<IReceivedMessage<T>> receive(Class<T> type, ReceiveOptions options) {
        return receiver.receive(type, options);
    }

    @Override
    public <T> IMessageConsumer startConsumer(Class<T> type, IMessageHandler<T> handler, ConsumerOptions options) {
        return handles.startConsumer(routes, type, handler, options);
    }

    @Override
    public <R> R request(Object message, Class<R> replyType, Duration timeout) {
        return requests.request(message, replyType, timeout);
    }
}

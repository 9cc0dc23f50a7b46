package io.tidings.core;

import io.tidings.Address;
import io.tidings.ConsumerOptions;
import io.tidings.IMessageHandler;
import io.tidings.IMessageSubscription;
import io.tidings.IPubSub;
import io.tidings.SendOptions;
import io.tidings.core.dispatch.ConsumerHandles;
import io.tidings.core.routing.Routes;
import io.tidings.core.send.Sender;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** {@link IPubSub}, over the parts that it shares with {@link Queues}. */
final class PubSub implements IPubSub {
    private final Routes<Address.Topic> routes;
    private final Sender sender;
    private final ConsumerHandles handles;

    PubSub(Routes<Address.Topic> routes, Sender sender, ConsumerHandles handles) {
        this.routes = routes;
        this.sender = sender;
        this.handles = handles;
    }

    @Override
    public String publish(Object message, SendOptions options) {
        return sender.send(routes, message, options);
    }

    @Override
    public CompletableFuture<String> publishAsync(Object message, SendOptions options) {
        return sender.sendAsync(routes, message, options);
    }

    @Override
    public List<String> publishBatch(Collection<?> messages, SendOptions options) {
        return sender.sendBatch(routes, messages, options);
    }

    @Override
    public <T> IMessageSubscription subscribe(Class<T> type, IMessageHandler<T> handler, ConsumerOptions options) {
        return handles.subscribe(routes, type, handler, options);
    }
}

package io.tidings.core.dispatch;

import static java.util.Objects.requireNonNull;

import io.tidings.Address;
import io.tidings.ConsumerOptions;
import io.tidings.IMessageConsumer;
import io.tidings.IMessageHandler;
import io.tidings.IMessageSubscription;
import io.tidings.IReceivedMessage;
import io.tidings.core.routing.Routes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;

/** The consumers and subscribers that are started in code, and their keys. */
public final class ConsumerHandles {
    /** What makes two starts the same. */
    private record Request(Routes<?> routes, Class<?> type, IMessageHandler<?> handler, ConsumerOptions options) {}

    private final Binder binder;
    private final Consumers consumers;

    /** By consumer key, or else by request. Changed under this object's lock. */
    private final Map<Object, Handle> open = new ConcurrentHashMap<>();

    public ConsumerHandles(Binder binder, Consumers consumers) {
        this.binder = binder;
        this.consumers = consumers;
    }

    public <T> IMessageConsumer startConsumer(
            Routes<Address.Queue> queues, Class<T> type, IMessageHandler<T> handler, ConsumerOptions options) {
        return start(queues, type, handler, options);
    }

    public <T> IMessageSubscription subscribe(
            Routes<Address.Topic> topics, Class<T> type, IMessageHandler<T> handler, ConsumerOptions options) {
        return (IMessageSubscription) start(topics, type, handler, options);
    }

    /** Ends every {@link IMessageConsumer#awaitClose}. */
    public void release() {
        open.values().forEach(handle -> handle.closed.countDown());
    }

    private synchronized <T> Handle start(
            Routes<?> routes, Class<T> type, IMessageHandler<T> handler, ConsumerOptions options) {
        Request request =
                new Request(routes, requireNonNull(type, "type"), requireNonNull(handler, "handler"), options);
        Object key = options.key().isPresent() ? options.key().get() : request;
        Handle running = open.get(key);
        if (running != null) {
            if (!running.request.equals(request)) {
                throw new IllegalStateException("The consumer '" + key
                        + "' is running with another handler or other options. Close it first, or use another key.");
            }
            return running;
        }
        String name = options.key().orElse("consumer of " + type.getSimpleName());
        List<Binding> bindings = binder.bind(routes, new Handler(name, type, options, false, invocation(handler)));
        List<Binding> attached = new ArrayList<>();
        try {
            for (Binding binding : bindings) {
                consumers.attach(binding);
                attached.add(binding);
            }
        } catch (RuntimeException e) {
            attached.forEach(consumers::detach);
            throw e;
        }
        Handle handle = bindings.get(0).source() instanceof Address.Queue
                ? new Handle(key, request, bindings)
                : new Subscriber(key, request, bindings);
        open.put(key, handle);
        return handle;
    }

    @SuppressWarnings("unchecked") // the dispatcher gives a handler only bodies of its type
    private static <T> IInvocation invocation(IMessageHandler<T> handler) {
        return message -> {
            handler.handle((IReceivedMessage<T>) message);
            return null;
        };
    }

    private class Handle implements IMessageConsumer {
        private final Object key;
        private final Request request;
        private final List<Binding> bindings;
        private final CountDownLatch closed = new CountDownLatch(1);

        Handle(Object key, Request request, List<Binding> bindings) {
            this.key = key;
            this.request = request;
            this.bindings = bindings;
        }

        @Override
        public Address.Source source() {
            return bindings.get(0).source();
        }

        @Override
        public void awaitClose() throws InterruptedException {
            closed.await();
        }

        @Override
        public void close() {
            if (open.remove(key, this)) {
                try {
                    bindings.forEach(consumers::detach);
                } finally {
                    closed.countDown();
                }
            }
        }
    }

    private final class Subscriber extends Handle implements IMessageSubscription {
        Subscriber(Object key, Request request, List<Binding> bindings) {
            super(key, request, bindings);
        }

        @Override
        public Address.Subscription source() {
            return (Address.Subscription) super.source();
        }
    }
}

package io.tidings.core.routing;

import io.tidings.Address;
import io.tidings.IMessageRouter;
import io.tidings.MessageRoute;
import io.tidings.MessageType;
import io.tidings.MessagingSetup;
import io.tidings.spi.Settings;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The routes to queues and to topics. */
public final class Router implements IMessageRouter {
    private final Routes<Address.Queue> queues;
    private final Routes<Address.Topic> topics;

    /** Registers the routed types, and fails on a route that names no class. */
    public Router(Settings settings, MessagingSetup setup, MessageTypes types) {
        Function<Class<?>, String> convention = setup.convention().orElse(Router::conventionalName);
        queues = new Routes<>(
                "queue",
                Address.Queue::new,
                MessageRoute::queue,
                settings,
                setup.queueRoutes(),
                setup.defaultQueue(),
                convention);
        topics = new Routes<>(
                "topic",
                Address.Topic::new,
                MessageRoute::topic,
                settings,
                setup.topicRoutes(),
                setup.defaultTopic(),
                convention);
        setup.registeredTypes().forEach(types::register);
        queues.routedTypes(types).forEach(types::register);
        topics.routedTypes(types).forEach(types::register);
    }

    public Routes<Address.Queue> queues() {
        return queues;
    }

    public Routes<Address.Topic> topics() {
        return topics;
    }

    @Override
    public Address.Queue queueOf(Class<?> type) {
        return queues.of(type);
    }

    @Override
    public Address.Topic topicOf(Class<?> type) {
        return topics.of(type);
    }

    /**
     * Where messages of exactly this type are expected: on its explicit routes, or with none, on both its queue and its
     * topic. The convention names concrete types only, so an abstract one can have no destination at all.
     */
    public List<Address> destinationsOf(Class<?> type) {
        List<Address> explicit = both(queues.explicit(type), topics.explicit(type));
        if (!explicit.isEmpty()) {
            return explicit;
        }
        return TypeHierarchy.isConcrete(type)
                ? List.of(queueOf(type), topicOf(type))
                : both(queues.fallback(), topics.fallback());
    }

    private static List<Address> both(Optional<Address.Queue> queue, Optional<Address.Topic> topic) {
        return Stream.<Address>concat(queue.stream(), topic.stream()).toList();
    }

    private static String conventionalName(Class<?> type) {
        if (type.isArray() || type.isAnonymousClass()) {
            throw new IllegalArgumentException("A " + type.getTypeName()
                    + " has no name to route it by. Name the destination or source in the options.");
        }
        MessageType named = type.getAnnotation(MessageType.class);
        return KebabCase.of(named == null ? type.getSimpleName() : named.value());
    }
}

package io.tidings.console;

import io.tidings.Address;
import io.tidings.IMessageRouter;
import io.tidings.core.Messaging;
import io.tidings.core.connection.Destinations;
import io.tidings.core.dispatch.HandlerSummary;
import io.tidings.core.routing.TypeHierarchy;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A queue or topic, as this application uses it.
 *
 * @param routed the concrete types that go here when they are sent
 */
record Channel(Address address, Set<Class<?>> routed, List<HandlerSummary> handlers) {
    record Picture(String kind, String name, List<String> types, List<Listener> handlers) {}

    record Listener(SourceName source, String name, boolean exactlyOnce) {}

    /** What is declared, what is handled, and where the types that are known so far go. */
    static List<Channel> allOf(Messaging messaging) {
        Map<Address, Channel> channels =
                new TreeMap<>(Comparator.comparing(Address::name).thenComparing(Object::toString));
        Destinations used = messaging.connections().get(0).destinations();
        messaging.topology().declarations().forEach(declaration -> open(channels, declaration.address()));
        used.knownSources().forEach(source -> open(channels, source));
        messaging
                .handlers()
                .forEach(handler -> open(channels, handler.source()).handlers().add(handler));
        IMessageRouter router = messaging.router();
        for (Class<?> type : messaging.types().all()) {
            if (TypeHierarchy.isConcrete(type) && !type.isArray() && !type.isAnonymousClass()) {
                // Any type has both a queue and a topic, of which the application may use neither.
                Stream.of(router.queueOf(type), router.topicOf(type))
                        .filter(address -> channels.containsKey(address) || used.isInPlace(address))
                        .forEach(address -> open(channels, address).routed().add(type));
            }
        }
        return channels.values().stream()
                .filter(found -> !isInternal(found.address()))
                .toList();
    }

    /** The topics that carry replies. */
    static boolean isInternal(Address address) {
        return destinationOf(address).name().startsWith("tidings.replies");
    }

    String kind() {
        return address instanceof Address.Topic ? "topic" : "queue";
    }

    /** The types that are routed here or handled here. */
    Set<Type> types() {
        Set<Type> types = new LinkedHashSet<>(routed);
        handlers.forEach(handler -> types.addAll(typesOf(handler)));
        return types;
    }

    /** A sealed type stands for its permitted subtypes. */
    static Set<? extends Type> typesOf(HandlerSummary handler) {
        return handler.messageType() instanceof Class<?> plain
                ? TypeHierarchy.leaves(plain)
                : Set.of(handler.messageType());
    }

    Picture picture() {
        return new Picture(
                kind(),
                address.name(),
                types().stream()
                        .map(type -> TypeHierarchy.erase(type).getSimpleName())
                        .distinct()
                        .toList(),
                handlers.stream()
                        .map(handler ->
                                new Listener(SourceName.of(handler.source()), handler.handler(), handler.exactlyOnce()))
                        .toList());
    }

    private static Channel open(Map<Address, Channel> channels, Address address) {
        return channels.computeIfAbsent(
                destinationOf(address), key -> new Channel(key, new LinkedHashSet<>(), new ArrayList<>()));
    }

    private static Address destinationOf(Address address) {
        return address instanceof Address.Subscription subscription ? subscription.topic() : address;
    }
}

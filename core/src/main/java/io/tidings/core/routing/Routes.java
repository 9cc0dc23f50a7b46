package io.tidings.core.routing;

import io.tidings.Address;
import io.tidings.ConfigurationException;
import io.tidings.MessageRoute;
import io.tidings.spi.Settings;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The routes of one kind, to queues or to topics, and their precedence. */
public final class Routes<A extends Address> {
    private final String kind;
    private final Function<String, A> address;
    private final Function<MessageRoute, String> attribute;
    private final Settings settings;
    private final Map<Class<?>, A> inCode;
    private final @Nullable A fallback;
    private final Function<Class<?>, String> convention;
    private final Map<Class<?>, A> resolved = new ConcurrentHashMap<>();

    Routes(
            String kind,
            Function<String, A> address,
            Function<MessageRoute, String> attribute,
            Settings settings,
            Map<Class<?>, A> inCode,
            Optional<String> defaultInCode,
            Function<Class<?>, String> convention) {
        this.kind = kind;
        this.address = address;
        this.attribute = attribute;
        this.settings = settings;
        this.inCode = Map.copyOf(inCode);
        this.convention = convention;
        this.fallback = configured("default-" + kind)
                .or(() -> defaultInCode.map(address))
                .orElse(null);
    }

    /** The destination with this name. */
    public A named(String name) {
        return address.apply(name);
    }

    /** Where a type goes. */
    public A of(Class<?> type) {
        A known = resolved.get(type);
        if (known == null) {
            known = explicit(type).or(this::fallback).orElseGet(() -> named(convention.apply(type)));
            resolved.put(type, known);
        }
        return known;
    }

    /** Where a route or a {@link MessageRoute} sends a type, leaving defaults and the convention aside. */
    public Optional<A> explicit(Class<?> type) {
        return nearest(type, this::mapped).or(() -> nearest(type, this::annotated));
    }

    /** The default queue or topic. */
    public Optional<A> fallback() {
        return Optional.ofNullable(fallback);
    }

    /** Every destination that the configuration or the code names. */
    Set<A> declared() {
        Set<A> declared = new LinkedHashSet<>();
        fallback().ifPresent(declared::add);
        inCode.keySet().forEach(type -> mapped(type).ifPresent(declared::add));
        routeKeys().forEach(key -> configured(key).ifPresent(declared::add));
        return declared;
    }

    /** The types that routes name. An environment variable spells no class name, so its route is found only by type. */
    Set<Class<?>> routedTypes(MessageTypes types) {
        Set<Class<?>> routed = new LinkedHashSet<>(inCode.keySet());
        for (String key : routeKeys()) {
            String className = key.substring("route.".length(), key.lastIndexOf('.'));
            if (!className.equals(Settings.dotted(className))) {
                routed.add(types.loadConfigured(className)
                        .orElseThrow(() -> new ConfigurationException(Settings.PREFIX + key
                                + " names no class of this application. Give the message type's full name.")));
            }
        }
        return routed;
    }

    private List<String> routeKeys() {
        return settings.keys().stream()
                .filter(key -> key.matches("route\\..+\\." + kind))
                .toList();
    }

    private Optional<A> mapped(Class<?> type) {
        return configured("route." + type.getName() + "." + kind)
                .or(() -> configured("route." + type.getName().replace('$', '.') + "." + kind))
                .or(() -> Optional.ofNullable(inCode.get(type)));
    }

    private Optional<A> annotated(Class<?> type) {
        return Optional.ofNullable(type.getAnnotation(MessageRoute.class))
                .map(attribute)
                .filter(name -> !name.isBlank())
                .map(address);
    }

    private Optional<A> configured(String key) {
        return settings.name(key).map(address);
    }

    private Optional<A> nearest(Class<?> type, Function<Class<?>, Optional<A>> route) {
        Map<Class<?>, A> candidates = new LinkedHashMap<>();
        for (Class<?> supertype : TypeHierarchy.selfAndSupertypes(type)) {
            route.apply(supertype).ifPresent(destination -> candidates.put(supertype, destination));
        }
        candidates.keySet().retainAll(TypeHierarchy.mostSpecific(candidates.keySet()));
        if (Set.copyOf(candidates.values()).size() > 1) {
            String ties = candidates.entrySet().stream()
                    .map(tie -> tie.getValue() + " as a " + tie.getKey().getName())
                    .collect(Collectors.joining(" and to "));
            throw new ConfigurationException(
                    type.getName() + " is routed to " + ties + ". Give it a route of its own.");
        }
        return candidates.values().stream().findAny();
    }
}

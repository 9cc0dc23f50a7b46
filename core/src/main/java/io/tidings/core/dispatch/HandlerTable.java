package io.tidings.core.dispatch;

import io.tidings.ConfigurationException;
import io.tidings.InvalidMessageException;
import io.tidings.MessageHeaders;
import io.tidings.core.routing.MessageTypes;
import io.tidings.core.routing.TypeHierarchy;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The handlers of one source, and which of them gets a message. Immutable, apart from its cache. */
final class HandlerTable {
    /** The handlers that take turns at one type of message, and what to read the body as. */
    static final class Match {
        private final List<Handler> handlers;
        private final Class<?> type;
        private final AtomicInteger turn = new AtomicInteger();

        private Match(List<Handler> handlers, Class<?> type) {
            this.handlers = handlers;
            this.type = type;
        }

        Handler next() {
            return handlers.get(handlers.size() == 1 ? 0 : Math.floorMod(turn.getAndIncrement(), handlers.size()));
        }

        /** The handler's own type where that is the message's class, since it may carry type arguments. */
        Type bodyType(Handler handler) {
            return handler.isRaw() || handler.messageClass().equals(type) ? handler.messageType() : type;
        }
    }

    private final List<Handler> handlers;
    private final MessageTypes types;
    private final @Nullable Match raw;

    /** Holds only names that resolved, so foreign headers cannot fill it. */
    private final Map<String, Match> byWireName = new ConcurrentHashMap<>();

    HandlerTable(List<Handler> handlers, MessageTypes types) {
        this.handlers = List.copyOf(handlers);
        this.types = types;
        this.raw = exactly(byte[].class, byte[].class);
    }

    List<Handler> handlers() {
        return handlers;
    }

    /**
     * Returns null if no handler takes the type.
     *
     * @throws InvalidMessageException if the message has no type, and several are possible
     */
    @Nullable
    Match find(@Nullable String typeHeader) {
        String wireName = typeHeader == null ? "" : typeHeader.strip();
        Match match = byWireName.get(wireName);
        if (match == null) {
            match = wireName.isEmpty()
                    ? untyped()
                    : types.resolve(wireName).map(this::find).orElse(null);
            if (match != null) {
                byWireName.put(wireName, match);
            }
        }
        return match != null ? match : raw;
    }

    /** Finds the most specific typed handlers of a class, and throws if two are equally specific. */
    @Nullable
    Match find(Class<?> type) {
        List<Class<?>> nearest = TypeHierarchy.mostSpecific(
                typedClasses().filter(handled -> handled.isAssignableFrom(type)).toList());
        if (nearest.size() > 1) {
            List<String> tied = handlers.stream()
                    .filter(handler -> nearest.contains(handler.messageClass()))
                    .map(Handler::name)
                    .toList();
            throw new ConfigurationException("Each of " + tied + " could handle a " + type.getName()
                    + ", and none is more specific. Add a handler for that type.");
        }
        return nearest.isEmpty() ? null : exactly(nearest.get(0), type);
    }

    private @Nullable Match untyped() {
        List<Class<?>> handled = typedClasses().toList();
        if (handled.size() == 1 && (raw == null || TypeHierarchy.isConcrete(handled.get(0)))) {
            return find(handled.get(0));
        }
        if (raw == null && !handled.isEmpty()) {
            throw new InvalidMessageException(
                    "The message has no " + MessageHeaders.TYPE + " header, and could be any of "
                            + handled.stream().map(Class::getName).toList() + ".");
        }
        return null;
    }

    private Stream<Class<?>> typedClasses() {
        return handlers.stream()
                .filter(handler -> !handler.isRaw())
                .<Class<?>>map(Handler::messageClass)
                .distinct();
    }

    private @Nullable Match exactly(Class<?> handled, Class<?> type) {
        List<Handler> alike = handlers.stream()
                .filter(handler -> handler.messageClass().equals(handled))
                .toList();
        return alike.isEmpty() ? null : new Match(alike, type);
    }
}

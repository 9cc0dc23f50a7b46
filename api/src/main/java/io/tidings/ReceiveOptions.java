package io.tidings;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where {@link IQueue#receive} looks, and for how long. Immutable. */
public final class ReceiveOptions {
    private static final ReceiveOptions DEFAULTS = new ReceiveOptions(null, null, Duration.ofSeconds(5));

    private final @Nullable String source;
    private final @Nullable Class<?> routeType;
    private final Duration waitTime;

    private ReceiveOptions(@Nullable String source, @Nullable Class<?> routeType, Duration waitTime) {
        this.source = source;
        this.routeType = routeType;
        this.waitTime = waitTime;
    }

    public static ReceiveOptions defaults() {
        return DEFAULTS;
    }

    /** Receives from this queue, wherever the type is routed. */
    public ReceiveOptions withSource(String queue) {
        return new ReceiveOptions(Limits.checkName("source", queue), routeType, waitTime);
    }

    /** Receives from the queue that this type is routed to. */
    public ReceiveOptions withRouteType(Class<?> type) {
        return new ReceiveOptions(source, requireNonNull(type, "type"), waitTime);
    }

    /** How long to wait for a message. The default is 5 seconds. */
    public ReceiveOptions withWait(Duration wait) {
        return new ReceiveOptions(source, routeType, Limits.checkDuration("wait", wait));
    }

    public Optional<String> source() {
        return Optional.ofNullable(source);
    }

    public Optional<Class<?>> routeType() {
        return Optional.ofNullable(routeType);
    }

    public Duration waitTime() {
        return waitTime;
    }
}

package io.tidings;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** How a consumer or subscriber runs. Immutable. The {@code tidings.consumer.*} settings win over these. */
public final class ConsumerOptions {
    private static final ConsumerOptions DEFAULTS = new ConsumerOptions(new Values());

    private final Values values;

    private ConsumerOptions(Values values) {
        this.values = values;
    }

    public static ConsumerOptions defaults() {
        return DEFAULTS;
    }

    /** Consumes this queue or topic, wherever the type is routed. */
    public ConsumerOptions withSource(String name) {
        return with(v -> v.source = Limits.checkName("source", name));
    }

    /** Names the subscription. Subscribers with one name compete; each name gets every event. */
    public ConsumerOptions withSubscription(String name) {
        return with(v -> v.subscription = Limits.checkName("subscription name", name));
    }

    /**
     * Names the consumer within this application. Starting it again with an equal handler and equal options returns the
     * running one; with anything else it throws.
     */
    public ConsumerOptions withKey(String key) {
        return with(v -> v.key = Limits.checkName("consumer key", key));
    }

    /** How many messages of the source this node handles at once. The default is 8. */
    public ConsumerOptions withMaxConcurrency(int max) {
        return with(v -> v.maxConcurrency = Limits.checkPositive("maxConcurrency", max));
    }

    /** How many attempts a message gets before it is parked, in place of the retry policy's. */
    public ConsumerOptions withMaxAttempts(int max) {
        return with(v -> v.maxAttempts = Limits.checkPositive("maxAttempts", max));
    }

    public ConsumerOptions withAckMode(AckMode mode) {
        return with(v -> v.ackMode = requireNonNull(mode, "mode"));
    }

    /** Skips the events that the subscription has no handler for, instead of retrying and parking them. */
    public ConsumerOptions withIgnoreOthers(boolean ignore) {
        return with(v -> v.ignoreOthers = ignore);
    }

    /** Subscribes for this running instance alone. The subscription goes away when it closes or crashes. */
    public ConsumerOptions withTemporary(boolean temporary) {
        return with(v -> v.temporary = temporary);
    }

    public Optional<String> source() {
        return Optional.ofNullable(values.source);
    }

    public Optional<String> subscription() {
        return Optional.ofNullable(values.subscription);
    }

    public Optional<String> key() {
        return Optional.ofNullable(values.key);
    }

    public Optional<Integer> maxConcurrency() {
        return Optional.ofNullable(values.maxConcurrency);
    }

    public Optional<Integer> maxAttempts() {
        return Optional.ofNullable(values.maxAttempts);
    }

    public AckMode ackMode() {
        return values.ackMode;
    }

    public boolean ignoreOthers() {
        return values.ignoreOthers;
    }

    public boolean temporary() {
        return values.temporary;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ConsumerOptions that && all().equals(that.all());
    }

    @Override
    public int hashCode() {
        return all().hashCode();
    }

    private List<Object> all() {
        return List.of(
                source(),
                subscription(),
                key(),
                maxConcurrency(),
                maxAttempts(),
                ackMode(),
                ignoreOthers(),
                temporary());
    }

    private ConsumerOptions with(Consumer<Values> change) {
        Values copy = values.copy();
        change.accept(copy);
        return new ConsumerOptions(copy);
    }

    private static final class Values {
        @Nullable
        String source;

        @Nullable
        String subscription;

        @Nullable
        String key;

        @Nullable
        Integer maxConcurrency;

        @Nullable
        Integer maxAttempts;

        AckMode ackMode = AckMode.AUTO;
        boolean ignoreOthers;
        boolean temporary;

        Values copy() {
            Values copy = new Values();
            copy.source = source;
            copy.subscription = subscription;
            copy.key = key;
            copy.maxConcurrency = maxConcurrency;
            copy.maxAttempts = maxAttempts;
            copy.ackMode = ackMode;
            copy.ignoreOthers = ignoreOthers;
            copy.temporary = temporary;
            return copy;
        }
    }
}

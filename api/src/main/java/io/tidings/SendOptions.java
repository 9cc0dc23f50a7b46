package io.tidings;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** How to send a message. Immutable. An option that the transport cannot honour makes the send throw. */
public final class SendOptions {
    /** The priority of a message that sets none. */
    public static final int NORMAL_PRIORITY = 4;

    private static final SendOptions DEFAULTS = new SendOptions(new Values());

    private final Values values;

    private SendOptions(Values values) {
        this.values = values;
    }

    public static SendOptions defaults() {
        return DEFAULTS;
    }

    /** Sends to this queue or topic, wherever the type is routed. */
    public SendOptions withDestination(String name) {
        return with(v -> v.destination = Limits.checkName("destination", name));
    }

    /** 0 to 9, highest first. Priority never reorders messages with one partition key. */
    public SendOptions withPriority(int priority) {
        return with(v -> v.priority = Limits.checkRange("The priority", priority, 0, 9));
    }

    /** Delivers no earlier than this long after the send. */
    public SendOptions withDelay(Duration delay) {
        return with(v -> v.delay = Limits.checkDuration("delay", delay));
    }

    /** Parks the message instead of handling it once it has been due for this long. */
    public SendOptions withTimeToLive(Duration timeToLive) {
        return with(v -> v.timeToLive = Limits.checkDuration("time to live", timeToLive));
    }

    /** Without this, what a handler sends inherits the correlation id of the message that it handles. */
    public SendOptions withCorrelationId(String id) {
        return with(v -> v.correlationId = Limits.checkKey("correlation id", id));
    }

    /** Drops the message if the destination took one with this id within {@code tidings.deduplication-window}. */
    public SendOptions withDeduplicationId(String id) {
        return with(v -> v.deduplicationId = Limits.checkKey("deduplication id", id));
    }

    /** Orders the message by this key, in place of its {@link PartitionKey}. */
    public SendOptions withPartitionKey(String key) {
        return with(v -> v.partitionKey = Limits.checkKey("partition key", key));
    }

    public SendOptions withHeader(String name, String value) {
        return withHeaders(Map.of(name, value));
    }

    /** Adds headers to those already set, within the {@link Limits}. */
    public SendOptions withHeaders(Map<String, String> headers) {
        Map<String, String> all = new HashMap<>(values.headers);
        headers.forEach((name, value) -> all.put(checkHeaderName(name), requireNonNull(value, name)));
        Limits.checkRange("The number of headers", all.size(), 0, Limits.MAX_HEADER_COUNT);
        long bytes = 0;
        for (Map.Entry<String, String> header : all.entrySet()) {
            String text = header.getKey() + header.getValue();
            if (!UTF_8.newEncoder().canEncode(text)) {
                throw new IllegalArgumentException("The header '" + header.getKey() + "' holds half a surrogate pair.");
            }
            bytes += text.getBytes(UTF_8).length;
        }
        if (bytes > Limits.MAX_HEADER_BYTES) {
            throw new IllegalArgumentException("The headers take " + bytes + " bytes; the limit is "
                    + Limits.MAX_HEADER_BYTES + ". Put large values in the message.");
        }
        return with(v -> v.headers = Map.copyOf(all));
    }

    /** Sends at once, whatever becomes of the current transaction. */
    public SendOptions withOutsideTransaction(boolean outside) {
        return with(v -> v.outsideTransaction = outside);
    }

    public Optional<String> destination() {
        return Optional.ofNullable(values.destination);
    }

    public Optional<Integer> priority() {
        return Optional.ofNullable(values.priority);
    }

    public Duration delay() {
        return values.delay;
    }

    public Optional<Duration> timeToLive() {
        return Optional.ofNullable(values.timeToLive);
    }

    public Optional<String> correlationId() {
        return Optional.ofNullable(values.correlationId);
    }

    public Optional<String> deduplicationId() {
        return Optional.ofNullable(values.deduplicationId);
    }

    public Optional<String> partitionKey() {
        return Optional.ofNullable(values.partitionKey);
    }

    public Map<String, String> headers() {
        return values.headers;
    }

    public boolean outsideTransaction() {
        return values.outsideTransaction;
    }

    private static String checkHeaderName(String name) {
        String checked = Limits.checkName("header name", name);
        if (checked.toLowerCase(Locale.ROOT).startsWith(MessageHeaders.PREFIX)
                || checked.equalsIgnoreCase(MessageHeaders.CONTENT_TYPE)) {
            throw new IllegalArgumentException(
                    "The header '" + checked + "' is reserved for Tidings. Choose another name.");
        }
        return checked;
    }

    private SendOptions with(Consumer<Values> change) {
        Values copy = values.copy();
        change.accept(copy);
        return new SendOptions(copy);
    }

    private static final class Values {
        @Nullable
        String destination;

        @Nullable
        Integer priority;

        Duration delay = Duration.ZERO;

        @Nullable
        Duration timeToLive;

        @Nullable
        String correlationId;

        @Nullable
        String deduplicationId;

        @Nullable
        String partitionKey;

        Map<String, String> headers = Map.of();
        boolean outsideTransaction;

        Values copy() {
            Values copy = new Values();
            copy.destination = destination;
            copy.priority = priority;
            copy.delay = delay;
            copy.timeToLive = timeToLive;
            copy.correlationId = correlationId;
            copy.deduplicationId = deduplicationId;
            copy.partitionKey = partitionKey;
            copy.headers = headers;
            copy.outsideTransaction = outsideTransaction;
            return copy;
        }
    }
}

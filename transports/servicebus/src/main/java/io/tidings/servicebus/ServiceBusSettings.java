package io.tidings.servicebus;

import io.tidings.ConfigurationException;
import io.tidings.spi.ITransportContext;
import io.tidings.spi.Settings;
import java.net.URI;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/**
 * The checked values of {@code tidings.servicebus.*}.
 *
 * @param deduplicationWindow zero if entities are made without duplicate detection
 * @param timeout how long one exchange with the namespace may take
 */
record ServiceBusSettings(
        ConnectionString connectionString,
        URI managementEndpoint,
        Duration lockDuration,
        int maxDeliveryCount,
        long maxMessageSize,
        Duration deduplicationWindow,
        Duration timeout) {

    static final String CONNECTION_STRING = "servicebus.connection-string";
    static final String NAMESPACE = "servicebus.namespace";
    static final String MANAGEMENT_ENDPOINT = "servicebus.management-endpoint";
    static final String LOCK_DURATION = "servicebus.lock-duration";
    static final String MAX_DELIVERY_COUNT = "servicebus.max-delivery-count";
    static final String MAX_MESSAGE_SIZE = "servicebus.max-message-size";
    static final String DUPLICATE_DETECTION = "servicebus.duplicate-detection";
    static final Set<String> KEYS = Set.of(
            CONNECTION_STRING,
            NAMESPACE,
            MANAGEMENT_ENDPOINT,
            LOCK_DURATION,
            MAX_DELIVERY_COUNT,
            MAX_MESSAGE_SIZE,
            DUPLICATE_DETECTION,
            Names.QUEUE_KEY,
            Names.TOPIC_KEY);

    private static final Duration LONGEST_LOCK = Duration.ofMinutes(5);
    private static final Duration SHORTEST_WINDOW = Duration.ofSeconds(20);
    private static final Duration LONGEST_WINDOW = Duration.ofDays(7);
    /** The SDK gives the broker one second less than it waits itself. */
    private static final Duration SHORTEST_TIMEOUT = Duration.ofSeconds(5);

    static ServiceBusSettings read(ITransportContext context) {
        Settings settings = context.settings();
        ConnectionString connectionString = connectionString(settings);
        return new ServiceBusSettings(
                connectionString,
                settings.text(MANAGEMENT_ENDPOINT)
                        .map(text -> managementEndpoint(text, connectionString))
                        .orElseGet(connectionString::managementEndpoint),
                lockDuration(settings),
                settings.integer(MAX_DELIVERY_COUNT, 1).orElse(2_000),
                maxMessageSize(settings),
                deduplicationWindow(context),
                Collections.max(List.of(context.waitTimeout(), SHORTEST_TIMEOUT)));
    }

    boolean deduplicates() {
        return !deduplicationWindow.isZero();
    }

    private static ConnectionString connectionString(Settings settings) {
        Optional<String> namespace = settings.text(NAMESPACE);
        if (namespace.isEmpty()) {
            return ConnectionString.parse(settings.required(
                    CONNECTION_STRING,
                    "the namespace's connection string, or set tidings." + NAMESPACE
                            + " and provide a TokenCredential bean"));
        }
        if (settings.text(CONNECTION_STRING).isPresent()) {
            throw new ConfigurationException(
                    "tidings.%s and tidings.%s are both set. Remove one.".formatted(NAMESPACE, CONNECTION_STRING));
        }
        return ConnectionString.ofNamespace(namespace.get());
    }

    private static URI managementEndpoint(String text, ConnectionString connectionString) {
        String url = text.toLowerCase(Locale.ROOT);
        // Every request carries a token, which only an emulator's may do in the clear.
        if (!url.matches(
                (connectionString.isEmulator() ? "https?" : "https") + "://" + ConnectionString.AUTHORITY + "/?")) {
            throw wrong(
                    MANAGEMENT_ENDPOINT,
                    "https://host[:port], or with UseDevelopmentEmulator=true also http://host:port");
        }
        return URI.create(url);
    }

    private static Duration lockDuration(Settings settings) {
        Duration lock = settings.positiveDuration(LOCK_DURATION).orElse(Duration.ofMinutes(1));
        if (lock.compareTo(LONGEST_LOCK) > 0) {
            throw wrong(LOCK_DURATION, "at most 5m, the longest lock that Service Bus grants");
        }
        return lock;
    }

    private static long maxMessageSize(Settings settings) {
        long size = settings.size(MAX_MESSAGE_SIZE).orElse(256L << 10);
        if (size < 64L << 10 || size > 100L << 20) {
            throw wrong(MAX_MESSAGE_SIZE, "the namespace's limit, from 64KiB to 100MiB");
        }
        return size;
    }

    /** A window that Service Bus cannot keep is left to the core's store, as another would drop the wrong messages. */
    private static Duration deduplicationWindow(ITransportContext context) {
        Duration window = context.deduplicationWindow();
        boolean offered = window.compareTo(SHORTEST_WINDOW) >= 0 && window.compareTo(LONGEST_WINDOW) <= 0;
        return context.settings().flag(DUPLICATE_DETECTION).orElse(true) && offered ? window : Duration.ZERO;
    }

    /** Never repeats the value, which may be a secret set under the wrong key. */
    static ConfigurationException wrong(String key, String advice) {
        return new ConfigurationException(Settings.PREFIX + key + " cannot be used. Set it to " + advice + ".");
    }
}

package io.tidings.rabbitmq;

import io.tidings.Address;
import io.tidings.spi.Settings;
import java.time.Duration;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The settings under {@code tidings.rabbitmq.}, checked. */
final class RabbitMqSettings {
    static final Set<String> KEYS = Stream.of(
                    "uri",
                    "username",
                    "password",
                    "heartbeat",
                    "tls.trust-store",
                    "tls.trust-store-password",
                    "tls.key-store",
                    "tls.key-store-password",
                    "queue-type",
                    "queue-type.*",
                    "max-message-size",
                    "ordered.prefetch",
                    "ordered.renew-interval")
            .map(key -> "rabbitmq." + key)
            .collect(Collectors.toUnmodifiableSet());

    private static final String QUEUE_TYPE = "rabbitmq.queue-type";

    enum QueueType {
        QUORUM,
        CLASSIC
    }

    final Endpoint endpoint;
    final Tls tls;
    final Duration heartbeat;
    final long maxMessageSize;
    final int orderedPrefetch;
    final Duration renewInterval;

    private final Settings settings;
    private final QueueType queueType;

    RabbitMqSettings(Settings settings) {
        this.settings = settings;
        endpoint = Endpoint.of(settings);
        tls = new Tls(settings, endpoint.secure());
        heartbeat = settings.positiveDuration("rabbitmq.heartbeat").orElse(Duration.ofSeconds(20));
        maxMessageSize = settings.size("rabbitmq.max-message-size").orElse(16L << 20);
        orderedPrefetch =
                Math.min(settings.integer("rabbitmq.ordered.prefetch", 2).orElse(128), ConsumerChannel.MAX_PREFETCH);
        renewInterval =
                settings.positiveDuration("rabbitmq.ordered.renew-interval").orElse(Duration.ofMinutes(2));
        queueType = settings.choice(QUEUE_TYPE, QueueType.class).orElse(QueueType.QUORUM);
        settings.under(QUEUE_TYPE + ".").keySet().forEach(this::queueType);
    }

    /** A subscription has the type that is set for its topic. */
    QueueType queueType(Address address) {
        return queueType(
                address instanceof Address.Subscription subscription
                        ? subscription.topic().name()
                        : address.name());
    }

    /** Before 4.3 a quorum queue has two priorities at most, and serves them in turn rather than highest first. */
    boolean hasPriorities(Address address) {
        return queueType(address) == QueueType.CLASSIC;
    }

    private QueueType queueType(String name) {
        return settings.choice(QUEUE_TYPE + "." + name, QueueType.class).orElse(queueType);
    }
}

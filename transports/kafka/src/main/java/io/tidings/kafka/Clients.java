package io.tidings.kafka;

import io.tidings.spi.ITransportContext;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.RangeAssignor;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** Builds Kafka's clients, whatever context class loader the calling thread has. */
final class Clients {
    private static final int MIB = 1 << 20;
    private static final int LINGER_MILLIS = 20;

    private final KafkaSettings settings;
    private final ClassLoader loader;
    private final int waitMillis;
    private final ClientOverrides overrides;

    Clients(ITransportContext context, KafkaSettings settings) {
        this.settings = settings;
        this.loader = seesKafka(context.classLoader()) ? context.classLoader() : Admin.class.getClassLoader();
        this.waitMillis = Math.clamp(context.waitTimeout().toMillis(), 1_000, Integer.MAX_VALUE / 2);
        this.overrides = build(() -> new ClientOverrides(context.settings()));
    }

    Admin admin() {
        return build(() -> Admin.create(properties(
                AdminClientConfig.configNames(),
                Map.of("default.api.timeout.ms", waitMillis, "request.timeout.ms", Math.min(waitMillis, 30_000)))));
    }

    /** With no linger, records share a request only while earlier ones are under way, so a lone send never waits. */
    Producer<byte[], byte[]> producer() {
        return producer(producerProperties(0));
    }

    /**
     * For a sender that flushes, and so never sits the linger out.
     *
     * @param brokers those that are up, which the configured ones may no longer be
     */
    Producer<byte[], byte[]> lingeringProducer(List<String> brokers) {
        Map<String, Object> properties = producerProperties(LINGER_MILLIS);
        properties.put("bootstrap.servers", brokers);
        return producer(properties);
    }

    /** @param group null for a consumer that chooses its own partitions and commits nothing */
    KafkaConsumer<byte[], byte[]> consumer(@Nullable String group) {
        Map<String, Object> properties = properties(
                ConsumerConfig.configNames(),
                Map.of(
                        "enable.auto.commit",
                        false,
                        "auto.offset.reset",
                        "none",
                        "allow.auto.create.topics",
                        false,
                        "isolation.level",
                        "read_committed",
                        "max.poll.records",
                        Math.clamp(settings.window() / 4, 1, 2_000),
                        "fetch.max.bytes",
                        8 * MIB,
                        "receive.buffer.bytes",
                        -1,
                        "session.timeout.ms",
                        15_000,
                        "heartbeat.interval.ms",
                        1_000));
        if (group != null) {
            properties.put("group.id", group);
            properties.put("group.protocol", "classic");
            properties.put("partition.assignment.strategy", List.of(RangeAssignor.class));
        }
        return build(() -> new KafkaConsumer<>(properties, new ByteArrayDeserializer(), new ByteArrayDeserializer()));
    }

    private Producer<byte[], byte[]> producer(Map<String, Object> properties) {
        return build(() -> new KafkaProducer<>(properties, new ByteArraySerializer(), new ByteArraySerializer()));
    }

    private Map<String, Object> producerProperties(int lingerMillis) {
        return properties(
                ProducerConfig.configNames(),
                Map.of(
                        "acks",
                        "all",
                        "enable.idempotence",
                        true,
                        "linger.ms",
                        lingerMillis,
                        "batch.size",
                        Math.min(128 * 1024, settings.maxRecordSize()),
                        "max.request.size",
                        settings.maxCopySize(),
                        "buffer.memory",
                        Math.max(32L * MIB, 2L * settings.maxCopySize()),
                        "max.block.ms",
                        waitMillis,
                        "delivery.timeout.ms",
                        waitMillis,
                        "request.timeout.ms",
                        Math.min(waitMillis / 2, 30_000)));
    }

    private Map<String, Object> properties(Set<String> names, Map<String, Object> defaults) {
        Map<String, Object> properties = new HashMap<>(defaults);
        properties.put("bootstrap.servers", settings.servers());
        properties.put("enable.metrics.push", false);
        properties.putAll(overrides.forClient(names));
        // Two clients with one id would fight over their JMX names.
        properties.put("client.id", properties.getOrDefault("client.id", "tidings") + "-" + UUID.randomUUID());
        return properties;
    }

    /** Kafka loads plug-ins, and its own defaults for them, through the context class loader. */
    private <T> T build(Supplier<T> constructor) {
        Thread thread = Thread.currentThread();
        ClassLoader before = thread.getContextClassLoader();
        thread.setContextClassLoader(loader);
        try {
            return constructor.get();
        } catch (KafkaException | IllegalArgumentException e) {
            throw Failures.ofConstruction(e);
        } finally {
            thread.setContextClassLoader(before);
        }
    }

    private static boolean seesKafka(ClassLoader loader) {
        try {
            return Class.forName(Admin.class.getName(), false, loader) == Admin.class;
        } catch (ClassNotFoundException e) {
            return false;
        }
    }
}

package io.tidings.kafka;

import static org.awaitility.Awaitility.await;

import io.tidings.Address;
import io.tidings.DestinationDeclaration;
import io.tidings.MessagingSetup;
import io.tidings.conformance.PlainContext;
import io.tidings.conformance.PlainHost;
import io.tidings.core.Messaging;
import io.tidings.spi.Settings;
import io.tidings.testing.services.ChildProcess;
import io.tidings.testing.services.Kafka;
import io.tidings.testing.services.Programs;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.awaitility.core.ConditionFactory;

/** One test's corner of a broker: its own prefix, the nodes that it runs there, and a native view of both. */
final class Site implements AutoCloseable {
    static final Address.Queue QUEUE = new Address.Queue("work");
    static final Duration PATIENCE = Duration.ofMinutes(2);

    private static final List<String> SMALL_JVM =
            List.of("-Xmx96m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:+ExitOnOutOfMemoryError");

    private final Kafka kafka;
    private final String prefix = "t" + UUID.randomUUID().toString().substring(0, 8) + ".";
    private final Map<String, String> settings = new HashMap<>();
    private final Deque<AutoCloseable> opened = new ArrayDeque<>();
    private Admin admin;

    /** @param changes settings such as {@code "kafka.partitions=1"} */
    Site(Kafka kafka, String... changes) {
        this.kafka = kafka;
        settings.putAll(PlainContext.parse(
                "transport=kafka",
                "service=test",
                "kafka.bootstrap-servers=" + kafka.bootstrapServers(),
                "kafka.prefix=" + prefix,
                "kafka.client.heartbeat.interval.ms=200"));
        settings.putAll(PlainContext.parse(changes));
    }

    static ConditionFactory eventually() {
        return await().atMost(PATIENCE)
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(50));
    }

    static Messaging application(Map<String, String> settings) {
        return new Messaging(new PlainHost(new PlainContext(settings, Map.of())), new MessagingSetup(), List.of());
    }

    Map<String, String> settings(String... changes) {
        Map<String, String> all = new HashMap<>(settings);
        all.putAll(PlainContext.parse(changes));
        return all;
    }

    /** A connected transport. */
    Node node(String... changes) {
        return keep(Node.connect(new PlainContext(settings(changes), Map.of())));
    }

    /** A connected transport, which has made {@link #QUEUE}. */
    Node nodeWithQueue(String... changes) {
        Node node = node(changes);
        node.transport().ensure(List.of(DestinationDeclaration.of(QUEUE)));
        return node;
    }

    /** The core on a transport, started. */
    Messaging start(String... changes) {
        Messaging messaging = keep(application(settings(changes)));
        messaging.start();
        return messaging;
    }

    Names names() {
        return new Names(prefix);
    }

    String prefix() {
        return prefix;
    }

    <T> T admin(Function<Admin, Future<T>> request) {
        if (admin == null) {
            admin = keep(Admin.create(Map.of("bootstrap.servers", kafka.internalServers())));
        }
        return Failures.join(request.apply(admin));
    }

    /** Writes records as a producer that knows nothing of Tidings would. */
    void produce(List<ProducerRecord<byte[], byte[]>> records, Map<String, Object> changes) {
        Map<String, Object> properties = new HashMap<>(changes);
        properties.put("bootstrap.servers", kafka.internalServers());
        try (var producer = new KafkaProducer<>(properties, new ByteArraySerializer(), new ByteArraySerializer())) {
            records.forEach(record -> Failures.join(producer.send(record)));
        }
    }

    TopicPartition firstPartition() {
        return new TopicPartition(names().main(QUEUE), 0);
    }

    /** The committed offset of the queue's first partition, or 0. */
    long committed() {
        OffsetAndMetadata committed = admin(admin ->
                        admin.listConsumerGroupOffsets(names().group(QUEUE)).partitionsToOffsetAndMetadata())
                .get(firstPartition());
        return committed == null ? 0 : committed.offset();
    }

    /** The members of the queue's group that have been given partitions. */
    Set<String> members() {
        String group = names().group(QUEUE);
        return admin(admin -> admin.describeConsumerGroups(List.of(group)).all()).get(group).members().stream()
                .filter(member -> !member.assignment().topicPartitions().isEmpty())
                .map(member -> member.consumerId())
                .collect(Collectors.toSet());
    }

    /** Runs a main class in a small JVM of its own, whose arguments are this site's settings. */
    ChildProcess fork(Class<?> main, String... changes) {
        String[] arguments = settings(changes).entrySet().stream()
                .map(setting -> setting.getKey().substring(Settings.PREFIX.length()) + "=" + setting.getValue())
                .toArray(String[]::new);
        return keep(ChildProcess.start(Programs.java(SMALL_JVM, main.getName(), arguments)));
    }

    @Override
    public void close() throws Exception {
        while (!opened.isEmpty()) {
            opened.pop().close();
        }
    }

    private <T extends AutoCloseable> T keep(T resource) {
        opened.push(resource);
        return resource;
    }
}

package io.tidings.bench.bare;

import io.tidings.bench.Arrivals;
import io.tidings.bench.IContender;
import io.tidings.bench.Order;
import io.tidings.bench.Service;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** kafka-clients: flushes each batch, handles each poll in place, and commits after it. */
public class BareKafka implements IContender {
    /** Tidings' own, which is eight times Kafka's. */
    public static final int BATCH_BYTES = 128 * 1024;

    private final Service service;
    private final String topic;
    private final KafkaProducer<byte[], byte[]> prompt;
    private final KafkaProducer<byte[], byte[]> lingering;

    public BareKafka(Service service) throws Exception {
        this.service = service;
        this.topic = createTopic(service);
        this.prompt = producer(0);
        this.lingering = producer(20);
    }

    /** Makes a topic for this JVM, with as many partitions as Tidings gives one. */
    public static String createTopic(Service service) throws Exception {
        String topic = "orders-" + ProcessHandle.current().pid();
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", service.broker()))) {
            admin.createTopics(List.of(new NewTopic(topic, 3, (short) 1))).all().get();
        }
        return topic;
    }

    @Override
    public void send(Order order) throws Exception {
        prompt.send(toRecord(topic, order)).get();
    }

    @Override
    public void sendBatch(List<Order> orders) throws Exception {
        List<Future<RecordMetadata>> pending = orders.stream()
                .map(order -> lingering.send(toRecord(topic, order)))
                .toList();
        lingering.flush();
        for (Future<RecordMetadata> sent : pending) {
            sent.get();
        }
    }

    @Override
    public AutoCloseable consume() {
        KafkaConsumer<byte[], byte[]> consumer = new KafkaConsumer<>(
                Map.of(
                        "bootstrap.servers",
                        service.broker(),
                        "group.id",
                        topic,
                        "auto.offset.reset",
                        "earliest",
                        "auto.commit.interval.ms",
                        200),
                new ByteArrayDeserializer(),
                new ByteArrayDeserializer());
        consumer.subscribe(List.of(topic));
        Polling polling = new Polling(1, () -> {
            consumer.poll(Duration.ofMillis(100))
                    .forEach(record ->
                            Arrivals.record(Order.fromJson(record.value()).number()));
            return true;
        });
        return () -> {
            polling.close();
            consumer.close();
        };
    }

    @Override
    public void close() {
        prompt.close();
        lingering.close();
    }

    ProducerRecord<byte[], byte[]> toRecord(String topic, Order order) {
        return new ProducerRecord<>(topic, order.toJson());
    }

    private KafkaProducer<byte[], byte[]> producer(int lingerMillis) {
        return new KafkaProducer<>(
                Map.of(
                        "bootstrap.servers",
                        service.broker(),
                        "acks",
                        "all",
                        "linger.ms",
                        lingerMillis,
                        "batch.size",
                        BATCH_BYTES),
                new ByteArraySerializer(),
                new ByteArraySerializer());
    }
}

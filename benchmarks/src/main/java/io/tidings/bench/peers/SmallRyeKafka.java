package io.tidings.bench.peers;

import io.tidings.bench.Service;
import io.tidings.bench.bare.BareKafka;
import java.util.HashMap;
import java.util.Map;

/** The Kafka connector, with every replica's acknowledgement and no linger. */
public final class SmallRyeKafka extends SmallRye {
    public SmallRyeKafka(Service service) throws Exception {
        this(service, BareKafka.createTopic(service));
    }

    private SmallRyeKafka(Service service, String topic) {
        super(
                channel(
                        service,
                        topic,
                        Map.of(
                                "value.serializer", "org.apache.kafka.common.serialization.ByteArraySerializer",
                                "acks", "all",
                                "batch.size", Integer.toString(BareKafka.BATCH_BYTES),
                                "linger.ms", "0")),
                channel(
                        service,
                        topic,
                        Map.of(
                                "value.deserializer", "org.apache.kafka.common.serialization.ByteArrayDeserializer",
                                "group.id", topic,
                                "auto.offset.reset", "earliest",
                                "auto.commit.interval.ms", "200")));
    }

    private static Map<String, String> channel(Service service, String topic, Map<String, String> own) {
        Map<String, String> attributes = new HashMap<>(own);
        attributes.putAll(Map.of(
                "connector",
                "smallrye-kafka",
                "bootstrap.servers",
                service.broker(),
                "topic",
                topic,
                "tracing-enabled",
                "false",
                "cloud-events",
                "false"));
        return attributes;
    }
}

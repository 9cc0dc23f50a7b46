package io.tidings.servers;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidings.MessageHeaders;
import io.tidings.testing.services.Kafka;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Tag;

@Tag("one-server")
class KafkaShopTest extends DurableShopChecks {
    @Deployment(testable = false)
    static WebArchive war() {
        return war("shop");
    }

    @Override
    WebArchive replica() {
        return war("replica");
    }

    @Override
    void deliverAgain(String messageId, String purchase) throws Exception {
        Map<String, Object> settings =
                Map.of("bootstrap.servers", Kafka.shared().bootstrapServers());
        try (var producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
            var copy = new ProducerRecord<>("submitted", UUID.randomUUID().toString(), submitted(purchase));
            copy.headers().add(MessageHeaders.ID, messageId.getBytes(UTF_8));
            producer.send(copy).get();
        }
    }

    private static WebArchive war(String name) {
        return shop(
                        name,
                        List.of(
                                "tidings.transport=kafka",
                                "tidings.kafka.bootstrap-servers="
                                        + Kafka.shared().bootstrapServers(),
                                // The group waits this long for the member that crashed.
                                "tidings.kafka.client.session.timeout.ms=6000"))
                .addAsLibraries(Wars.jars("tidings-kafka|kafka-clients|lz4-java|zstd-jni|snappy-java"));
    }
}

package io.tidings.kafka;

import io.tidings.conformance.BrokerTraits;
import io.tidings.conformance.TransportConformance;
import io.tidings.spi.ITransportProvider;
import io.tidings.testing.services.Kafka;
import java.time.Duration;
import java.util.Map;

class KafkaConformanceTest extends TransportConformance {
    @Override
    protected ITransportProvider provider() {
        return new KafkaProvider();
    }

    @Override
    protected Map<String, String> settings() {
        return Map.of(
                "tidings.kafka.bootstrap-servers", Kafka.shared().bootstrapServers(),
                "tidings.kafka.prefix", "conformance.",
                "tidings.kafka.client.heartbeat.interval.ms", "200");
    }

    @Override
    protected BrokerTraits traits() {
        return BrokerTraits.defaults().withRebalanceTime(Duration.ofSeconds(1));
    }
}

package io.tidings.rabbitmq;

import io.tidings.conformance.BrokerTraits;
import io.tidings.conformance.TransportConformance;
import io.tidings.spi.ITransportProvider;
import io.tidings.testing.services.RabbitMq;
import java.time.Duration;
import java.util.Map;

class QuorumConformanceTest extends TransportConformance {
    @Override
    protected ITransportProvider provider() {
        return new RabbitMqProvider();
    }

    @Override
    protected Map<String, String> settings() {
        return RabbitMq.shared().settings();
    }

    @Override
    protected BrokerTraits traits() {
        return BrokerTraits.defaults().withDelayStep(Duration.ofMillis(50));
    }
}

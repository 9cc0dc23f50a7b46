package io.tidings.rabbitmq;

import io.tidings.spi.ITransportProvider;
import java.util.Map;

import io.tidings.conformance.BrokerTraits;
import io.tidings.conformance.TransportConformance;
import io.tidings.testing.services.RabbitMq;

class QuorumConformanceTest extends TransportConformance {
    @Override
    protected ITransportProvider provider() {
        return new RabbitMqProvider();
    }

    @Override
    protected Map<String, String> settings() {
        return RabbitMq.shared().settings();
    }
}

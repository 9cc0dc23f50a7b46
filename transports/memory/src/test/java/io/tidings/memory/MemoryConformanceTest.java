package io.tidings.memory;

import io.tidings.conformance.BrokerTraits;
import io.tidings.conformance.TransportConformance;
import io.tidings.spi.ITransportProvider;
import java.util.Map;

class MemoryConformanceTest extends TransportConformance {
    @Override
    protected ITransportProvider provider() {
        return new MemoryProvider();
    }

    @Override
    protected Map<String, String> settings() {
        return Map.of();
    }

    @Override
    protected Map<String, Object> resources() {
        return Map.of("broker", new MemoryBroker());
    }

    @Override
    protected Map<String, String> shortLeaseSettings() {
        return Map.of("tidings.memory.lock-duration", "2s");
    }

    @Override
    protected BrokerTraits traits() {
        return BrokerTraits.defaults().withConcurrency(32);
    }
}

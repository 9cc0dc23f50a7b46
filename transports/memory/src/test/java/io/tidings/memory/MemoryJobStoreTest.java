package io.tidings.memory;

import io.tidings.conformance.JobStoreConformance;
import io.tidings.conformance.PlainContext;
import io.tidings.spi.ITransportProvider;
import java.util.Map;

class MemoryJobStoreTest extends JobStoreConformance {
    @Override
    protected ITransportProvider provider() {
        return new MemoryProvider();
    }

    @Override
    protected Map<String, String> settings() {
        return PlainContext.parse("memory.lock-duration=2s");
    }

    @Override
    protected Map<String, Object> resources() {
        return Map.of("broker", new MemoryBroker());
    }
}

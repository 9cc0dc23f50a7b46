package io.tidings.rabbitmq;

import java.util.HashMap;
import java.util.Map;

/** Classic queues have priorities and no count of deliveries. */
class ClassicConformanceTest extends QuorumConformanceTest {
    @Override
    protected Map<String, String> settings() {
        Map<String, String> settings = new HashMap<>(super.settings());
        settings.put("tidings.rabbitmq.queue-type", "classic");
        return settings;
    }
}

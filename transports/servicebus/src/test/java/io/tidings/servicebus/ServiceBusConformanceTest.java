package io.tidings.servicebus;

import io.tidings.conformance.TransportConformance;
import io.tidings.servicebus.standin.ServiceBusStandIn;
import io.tidings.spi.ITransportProvider;
import java.util.Map;

/** Runs on the stand-in, or on the namespace or emulator that {@value #REAL} names. */
class ServiceBusConformanceTest extends TransportConformance {
    private static final String REAL = "TEST_SERVICEBUS_CONNECTION_STRING";

    @Override
    protected ITransportProvider provider() {
        return new ServiceBusProvider();
    }

    @Override
    protected Map<String, String> settings() {
        return isReal()
                ? Map.of("tidings.servicebus.connection-string", System.getenv(REAL))
                : ServiceBusStandIn.shared().settings();
    }

    @Override
    protected Map<String, String> shortLeaseSettings() {
        return Map.of("tidings.servicebus.lock-duration", isReal() ? "10s" : "4s");
    }

    private static boolean isReal() {
        return !System.getenv().getOrDefault(REAL, "").isBlank();
    }
}

package io.tidings.docs.examples;

import io.tidings.conformance.BrokerTraits;
import io.tidings.conformance.TransportConformance;
import io.tidings.spi.IMessageTransport;
import io.tidings.spi.ITransportContext;
import io.tidings.spi.ITransportProvider;
import java.time.Duration;
import java.util.Map;
import java.util.Set;

abstract class TransportExamples {
    abstract IMessageTransport pigeonTransport(String loft, ITransportContext context);

    public final class PigeonProvider implements ITransportProvider {
        @Override
        public String name() {
            return "pigeon";
        }

        @Override
        public Set<String> settingKeys() {
            return Set.of("pigeon.loft");
        }

        @Override
        public IMessageTransport create(ITransportContext context) {
            return pigeonTransport(context.settings().required("pigeon.loft", "the loft's address"), context);
        }
    }

    class PigeonConformanceTest extends TransportConformance {
        @Override
        protected ITransportProvider provider() {
            return new PigeonProvider();
        }

        @Override
        protected Map<String, String> settings() {
            return Map.of("tidings.pigeon.loft", "127.0.0.1:7000");
        }

        @Override
        protected BrokerTraits traits() {
            return BrokerTraits.defaults().withDelayStep(Duration.ofSeconds(1));
        }
    }
}

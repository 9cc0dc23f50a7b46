package io.tidings.conformance;

import io.tidings.spi.IMessageTransport;
import io.tidings.spi.ITransportProvider;
import java.util.HashMap;
import java.util.Map;

/** The broker under test, and two connected transports that the checks share. */
final class Broker implements AutoCloseable {
    private final ITransportProvider provider;
    private final Map<String, String> settings;
    private final Map<String, String> shortLeases;
    private final Map<String, Object> resources;
    private final BrokerTraits traits;
    private final Client here;
    private final Client there;

    Broker(
            ITransportProvider provider,
            Map<String, String> settings,
            Map<String, String> shortLeases,
            Map<String, Object> resources,
            BrokerTraits traits) {
        this.provider = provider;
        this.settings = settings;
        this.shortLeases = shortLeases;
        this.resources = resources;
        this.traits = traits;
        this.here = connect(Map.of());
        this.there = connect(Map.of());
    }

    ITransportProvider provider() {
        return provider;
    }

    BrokerTraits traits() {
        return traits;
    }

    Map<String, String> shortLeases() {
        return shortLeases;
    }

    Client here() {
        return here;
    }

    Client there() {
        return there;
    }

    PlainContext context(Map<String, String> changes) {
        Map<String, String> all = new HashMap<>(Map.of("tidings.service", "conformance"));
        all.putAll(settings);
        all.putAll(changes);
        return new PlainContext(all, resources);
    }

    Client connect(Map<String, String> changes) {
        IMessageTransport transport = provider.create(context(changes));
        transport.connect();
        return new Client(transport);
    }

    @Override
    public void close() {
        here.close();
        there.close();
    }
}

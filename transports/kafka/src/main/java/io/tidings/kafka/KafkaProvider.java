package io.tidings.kafka;

import io.tidings.spi.IMessageTransport;
import io.tidings.spi.ITransportContext;
import io.tidings.spi.ITransportProvider;
import java.util.Set;

/** Makes the transport that {@code tidings.transport=kafka} selects. */
public final class KafkaProvider implements ITransportProvider {
    @Override
    public String name() {
        return "kafka";
    }

    @Override
    public Set<String> settingKeys() {
        return KafkaSettings.KEYS;
    }

    @Override
    public IMessageTransport create(ITransportContext context) {
        return new KafkaTransport(context, KafkaSettings.read(context.settings()));
    }
}

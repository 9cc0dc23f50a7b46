package io.tidings.rabbitmq;

import io.tidings.spi.IMessageTransport;
import io.tidings.spi.ITransportContext;
import io.tidings.spi.ITransportProvider;
import java.util.Set;

/** Provides {@code tidings.transport=rabbitmq}. */
public final class RabbitMqProvider implements ITransportProvider {
    @Override
    public String name() {
        return "rabbitmq";
    }

    @Override
    public Set<String> settingKeys() {
        return RabbitMqSettings.KEYS;
    }

    @Override
    public IMessageTransport create(ITransportContext context) {
        return new RabbitMqTransport(context, new RabbitMqSettings(context.settings()));
    }
}

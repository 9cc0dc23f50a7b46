package io.tidings.servicebus;

import io.tidings.spi.IMessageTransport;
import io.tidings.spi.ITransportContext;
import io.tidings.spi.ITransportProvider;
import java.util.Set;

/** Provides {@code tidings.transport=servicebus}. */
public final class ServiceBusProvider implements ITransportProvider {
    @Override
    public String name() {
        return "servicebus";
    }

    @Override
    public Set<String> settingKeys() {
        return ServiceBusSettings.KEYS;
    }

    @Override
    public IMessageTransport create(ITransportContext context) {
        return new ServiceBusTransport(ServiceBusSettings.read(context), context);
    }
}

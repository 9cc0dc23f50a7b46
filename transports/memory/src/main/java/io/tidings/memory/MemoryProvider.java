package io.tidings.memory;

import io.tidings.spi.IMessageTransport;
import io.tidings.spi.ITransportContext;
import io.tidings.spi.ITransportProvider;
import java.util.Set;

/** Makes the {@code memory} transport. */
public final class MemoryProvider implements ITransportProvider {
    @Override
    public String name() {
        return "memory";
    }

    @Override
    public Set<String> settingKeys() {
        return MemorySettings.KEYS;
    }

    @Override
    public IMessageTransport create(ITransportContext context) {
        return new MemoryTransport(context, MemorySettings.read(context.settings()));
    }
}

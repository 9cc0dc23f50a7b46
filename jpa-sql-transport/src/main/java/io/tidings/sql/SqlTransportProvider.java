package io.tidings.sql;

import io.tidings.spi.IMessageTransport;
import io.tidings.spi.ITransportContext;
import io.tidings.spi.ITransportProvider;
import java.util.Set;

/** Provides {@code tidings.transport=sql}. */
public final class SqlTransportProvider implements ITransportProvider {
    @Override
    public String name() {
        return "sql";
    }

    @Override
    public Set<String> settingKeys() {
        return SqlSettings.KEYS;
    }

    @Override
    public IMessageTransport create(ITransportContext context) {
        return new SqlTransport(context, SqlSettings.of(context.settings()));
    }
}

package io.tidings.conformance;

import io.tidings.core.host.IHost;
import io.tidings.spi.ITransportContext;
import io.tidings.spi.Settings;
import java.time.Clock;
import java.util.Optional;
import java.util.concurrent.ThreadFactory;

/** Runs the core in plain Java, on a context's settings, threads, clock and resources. */
public class PlainHost implements IHost {
    private final ITransportContext context;

    public PlainHost(ITransportContext context) {
        this.context = context;
    }

    @Override
    public Settings settings() {
        return context.settings();
    }

    @Override
    public ThreadFactory threads() {
        return context.threads();
    }

    @Override
    public Clock clock() {
        return context.clock();
    }

    @Override
    public <T> T lookup(String name, Class<T> type) {
        return context.lookup(name, type);
    }

    @Override
    public <T> Optional<T> bean(Class<T> type) {
        return context.bean(type);
    }
}

package io.tidings.core.connection;

import io.tidings.Address;
import io.tidings.core.host.Environment;
import io.tidings.core.host.TopologyMode;
import io.tidings.spi.ITransaction;
import io.tidings.spi.ITransportContext;
import io.tidings.spi.Settings;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadFactory;
import java.util.function.Supplier;

/** The host, as one transport sees it. */
final class TransportContext implements ITransportContext {
    private static final Logger LOG = System.getLogger(TransportContext.class.getName());
    private static final int REMEMBERED_TOPICS = 1_000;

    private final Environment environment;
    private final Settings settings;
    private final TopologyMode topology;
    private final Duration deduplicationWindow;
    private final Set<Address.Topic> reportedTopics = ConcurrentHashMap.newKeySet();

    TransportContext(Environment environment, Settings settings, TopologyMode topology) {
        this.environment = environment;
        this.settings = settings;
        this.topology = topology;
        this.deduplicationWindow =
                settings.positiveDuration("deduplication-window").orElse(Duration.ofMinutes(10));
    }

    @Override
    public Settings settings() {
        return settings;
    }

    @Override
    public Optional<String> service() {
        return Optional.ofNullable(environment.service());
    }

    @Override
    public boolean createsTopology() {
        return topology == TopologyMode.ENSURE;
    }

    @Override
    public Duration deduplicationWindow() {
        return deduplicationWindow;
    }

    @Override
    public Duration waitTimeout() {
        return environment.waitTimeout();
    }

    @Override
    public ThreadFactory threads() {
        return environment.threads()::newThread;
    }

    @Override
    public Clock clock() {
        return environment.host().clock();
    }

    @Override
    public Optional<ITransaction> transaction() {
        return environment.transactions().current();
    }

    @Override
    public <T> T releasingConnections(Supplier<T> work) {
        return environment.host().releasingConnections(work);
    }

    @Override
    public <T> T lookup(String name, Class<T> type) {
        return environment.host().lookup(name, type);
    }

    @Override
    public <T> Optional<T> bean(Class<T> type) {
        return environment.host().bean(type);
    }

    @Override
    public ClassLoader classLoader() {
        return environment.host().classLoader();
    }

    @Override
    public void discarded(Address.Topic topic, int count) {
        environment.observer().discarded(topic, count);
        boolean first = reportedTopics.size() < REMEMBERED_TOPICS && reportedTopics.add(topic);
        LOG.log(
                first ? Level.WARNING : Level.DEBUG,
                () -> "Nobody subscribes to " + topic + ", so what is published there is discarded.");
    }
}

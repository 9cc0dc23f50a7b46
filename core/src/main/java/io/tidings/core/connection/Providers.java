package io.tidings.core.connection;

import io.tidings.ConfigurationException;
import io.tidings.core.host.Environment;
import io.tidings.core.host.TopologyMode;
import io.tidings.spi.IMessageTransport;
import io.tidings.spi.ITransportProvider;
import io.tidings.spi.Settings;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** The transports that the application has on its class path. */
public final class Providers {
    private static final Set<String> SHIPPED = Set.of("memory", "sql", "rabbitmq", "kafka", "servicebus");

    private final Map<String, ITransportProvider> byName = new TreeMap<>();

    /** @param preferred providers that are used in place of those found under the same names */
    public Providers(ClassLoader classLoader, List<ITransportProvider> preferred) {
        ServiceLoader.load(ITransportProvider.class, classLoader)
                .forEach(provider -> byName.put(provider.name(), provider));
        preferred.forEach(provider -> byName.put(provider.name(), provider));
    }

    /** Makes the transport that {@code tidings.transport} names. */
    public Connection transport(Environment environment) {
        Settings settings = environment.settings();
        String name = settings.required("transport", "one of " + String.join(", ", byName.keySet()))
                .toLowerCase(Locale.ROOT);
        ITransportProvider provider = find(name, "tidings.transport is '" + name + "'");
        return connection(
                provider, name + " transport", environment, settings, environment.topologyMode(), connected -> {});
    }

    /** Makes the SQL store, if one is configured. It is the transport itself when that is SQL on the same datasource. */
    public Optional<Connection> store(Environment environment, Connection transport) {
        Settings settings = environment.settings();
        Optional<String> sqlDataSource = settings.text("sql.datasource");
        return settings.text("store.datasource").or(() -> sqlDataSource).map(dataSource -> {
            boolean onSql =
                    settings.text("transport").filter("sql"::equalsIgnoreCase).isPresent();
            if (onSql && sqlDataSource.equals(Optional.of(dataSource))) {
                return transport;
            }
            ITransportProvider sql = find("sql", "The datasource '" + dataSource + "' is configured as the store");
            // The store's queues are the core's own, so tidings.topology has no say in them.
            return connection(
                    sql,
                    "SQL store",
                    environment,
                    settings.with("sql.datasource", dataSource),
                    TopologyMode.ENSURE,
                    store -> checkPairing(store, dataSource, transport));
        });
    }

    /** The keys that any of the transports reads. */
    public Set<String> settingKeys() {
        return byName.values().stream()
                .flatMap(provider -> provider.settingKeys().stream())
                .collect(Collectors.toSet());
    }

    private ITransportProvider find(String name, String need) {
        ITransportProvider provider = byName.get(name);
        if (provider != null) {
            return provider;
        }
        throw new ConfigurationException(
                SHIPPED.contains(name)
                        ? need + ", but io.tidings:tidings-" + name
                                + " is not among the application's dependencies. Add it."
                        : need + ". Set it to one of " + String.join(", ", byName.keySet()) + ".");
    }

    private static void checkPairing(IMessageTransport store, String dataSource, Connection transport) {
        if (!store.isDurable() && transport.transport().isDurable()) {
            throw new ConfigurationException("The store's datasource '" + dataSource
                    + "' is a database in memory, so a restart would lose what waits in it for the " + transport.name()
                    + ". Set tidings.store.datasource to a database that is kept on disk.");
        }
    }

    private static Connection connection(
            ITransportProvider provider,
            String name,
            Environment environment,
            Settings settings,
            TopologyMode topology,
            Consumer<IMessageTransport> check) {
        IMessageTransport transport = provider.create(new TransportContext(environment, settings, topology));
        return new Connection(name, transport, new Destinations(transport, topology), environment, check);
    }
}

package io.tidings.conformance;

import io.tidings.Address;
import io.tidings.ConfigurationException;
import io.tidings.spi.ITransaction;
import io.tidings.spi.ITransportContext;
import io.tidings.spi.Settings;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadFactory;

/** A context with plain threads, the system clock and no transactions, for testing a transport by itself. */
public class PlainContext implements ITransportContext {
    private final Settings settings;
    private final Map<String, Object> resources;
    private final Map<Address.Topic, Integer> discarded = new ConcurrentHashMap<>();

    /**
     * @param settings by their full keys
     * @param resources what {@link #lookup} finds by name, and {@link #bean} by type
     */
    public PlainContext(Map<String, String> settings, Map<String, Object> resources) {
        this.settings = Settings.of(settings);
        this.resources = Map.copyOf(resources);
    }

    /** Makes settings from lines such as {@code memory.capacity=5}, whose keys lack the prefix. The last one for a key wins. */
    public static Map<String, String> parse(String... lines) {
        Map<String, String> settings = new HashMap<>();
        for (String line : lines) {
            int equals = line.indexOf('=');
            settings.put(Settings.PREFIX + line.substring(0, equals), line.substring(equals + 1));
        }
        return settings;
    }

    @Override
    public Settings settings() {
        return settings;
    }

    @Override
    public Optional<String> service() {
        return settings.text("service");
    }

    @Override
    public boolean createsTopology() {
        return settings.text("topology").orElse("ensure").equalsIgnoreCase("ensure");
    }

    @Override
    public Duration deduplicationWindow() {
        return settings.duration("deduplication-window").orElse(Duration.ofMinutes(10));
    }

    @Override
    public Duration waitTimeout() {
        return settings.duration("connect-wait-timeout").orElse(Duration.ofSeconds(30));
    }

    @Override
    public ThreadFactory threads() {
        return work -> {
            Thread thread = new Thread(work);
            thread.setDaemon(true);
            return thread;
        };
    }

    @Override
    public Clock clock() {
        return Clock.systemUTC();
    }

    @Override
    public Optional<ITransaction> transaction() {
        return Optional.empty();
    }

    @Override
    public <T> T lookup(String name, Class<T> type) {
        Object resource = resources.get(name);
        if (!type.isInstance(resource)) {
            throw new ConfigurationException("There is no " + type.getSimpleName() + " named '" + name + "'.");
        }
        return type.cast(resource);
    }

    @Override
    public <T> Optional<T> bean(Class<T> type) {
        return resources.values().stream()
                .filter(type::isInstance)
                .map(type::cast)
                .findAny();
    }

    @Override
    public ClassLoader classLoader() {
        return getClass().getClassLoader();
    }

    @Override
    public void discarded(Address.Topic topic, int count) {
        discarded.merge(topic, count, Integer::sum);
    }

    /** How many messages the transport has reported as discarded. */
    public int discarded(Address.Topic topic) {
        return discarded.getOrDefault(topic, 0);
    }
}

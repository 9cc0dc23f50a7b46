package io.tidings.core.host;

import io.tidings.ConfigurationException;
import io.tidings.MessagingSetup;
import io.tidings.spi.Settings;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What every part of the core shares: the host, its threads, and the settings that are not one part's own. */
public record Environment(
        IHost host,
        Settings settings,
        Threads threads,
        @Nullable String service,
        TopologyMode topologyMode,
        TransactionMode transactionMode,
        Duration waitTimeout,
        Duration shutdownTimeout,
        Duration stuckAfter) {
    /** Leaves room for the rest of the names that are made from it. */
    private static final int MAX_SERVICE_LENGTH = 100;

    public static Environment of(IHost host, MessagingSetup setup) {
        Settings settings = host.settings();
        return new Environment(
                host,
                settings,
                new Threads(host),
                settings.name("service")
                        .or(setup::service)
                        .map(Environment::checkService)
                        .orElse(null),
                settings.choice("topology", TopologyMode.class).orElse(TopologyMode.ENSURE),
                settings.choice("transactions", TransactionMode.class).orElse(TransactionMode.ATOMIC),
                settings.positiveDuration("connect-wait-timeout").orElse(Duration.ofSeconds(30)),
                settings.duration("shutdown-timeout").orElse(Duration.ofSeconds(25)),
                settings.positiveDuration("stuck-after").orElse(Duration.ofMinutes(5)));
    }

    /** Returns the service's name. {@code because} ends the sentence "It is needed because …". */
    public String requireService(String because) {
        if (service == null) {
            throw new ConfigurationException("tidings.service is not set. It is needed because " + because
                    + ". Set it to a name that this application's replicas share, such as 'billing'.");
        }
        return service;
    }

    public IMessageObserver observer() {
        return host.observer();
    }

    public ITransactionControl transactions() {
        return host.transactions();
    }

    public Instant now() {
        return host.clock().instant();
    }

    private static String checkService(String service) {
        if (service.length() > MAX_SERVICE_LENGTH) {
            throw new ConfigurationException("tidings.service has " + service.length() + " characters. Shorten it to "
                    + MAX_SERVICE_LENGTH + ".");
        }
        return service;
    }
}

package io.tidings.conformance;

import io.tidings.spi.ITransportContext;
import io.tidings.spi.ITransportProvider;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Everything that a transport must do, at the provider contract and through the real core. Extend it, and supply a
 * provider and the settings of a running broker.
 *
 * <p>The checks run concurrently on destinations with unique names, so the broker need not be empty. A second transport
 * instance stands in for another process. The system property {@code conformance} selects checks by a regular
 * expression, such as {@code -Dconformance=Order}.
 */
public abstract class TransportConformance {
    private static final List<Class<? extends Checks>> TOPICS = List.of(
            RetryChecks.class,
            ConsumerChecks.class,
            OptionChecks.class,
            DeliveryChecks.class,
            SettlementChecks.class,
            LeaseChecks.class,
            DelayChecks.class,
            OrderChecks.class,
            TopicChecks.class,
            ProvisioningChecks.class,
            DeadLetterChecks.class,
            FeedChecks.class);

    protected abstract ITransportProvider provider();

    /** What reaches the broker, by full keys such as {@code tidings.sql.datasource}. Asked once. */
    protected abstract Map<String, String> settings();

    /** What {@link ITransportContext#lookup} finds by name, and {@link ITransportContext#bean} by type. Asked once. */
    protected Map<String, Object> resources() {
        return Map.of();
    }

    /** Settings that make leases last a second or two, for the checks that wait for one to run out. */
    protected Map<String, String> shortLeaseSettings() {
        return Map.of();
    }

    protected BrokerTraits traits() {
        return BrokerTraits.defaults();
    }

    @TestFactory
    protected final Stream<DynamicTest> conformance() {
        return run(System.getProperty("conformance", ""));
    }

    /** Starts the checks whose names hold a match. Each test waits for its check, and closing the stream cleans up. */
    protected final Stream<DynamicTest> run(String selection) {
        Broker broker = new Broker(provider(), settings(), shortLeaseSettings(), resources(), traits());
        return new SuiteRun(broker).start(TOPICS, Pattern.compile(selection));
    }
}

package io.tidings.conformance;

import io.tidings.spi.IJobRuntimeStore;
import io.tidings.spi.ISupportsJobs;
import io.tidings.spi.ITransportContext;
import io.tidings.spi.ITransportProvider;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Everything that an {@link IJobRuntimeStore} must do, by itself and under the real job runtime. Extend it, and supply a
 * transport that {@link ISupportsJobs}. The checks run and are selected as those of {@link TransportConformance} are.
 * Transactions are the transport's own to test.
 */
public abstract class JobStoreConformance {
    private static final List<Class<? extends Checks>> TOPICS =
            List.of(JobClaimChecks.class, JobRecordChecks.class, JobClusterChecks.class);

    protected abstract ITransportProvider provider();

    /** What reaches the store, by full keys, with leases of a second or two and quick polling. Asked once. */
    protected abstract Map<String, String> settings();

    /** What {@link ITransportContext#lookup} finds by name, and {@link ITransportContext#bean} by type. Asked once. */
    protected abstract Map<String, Object> resources();

    @TestFactory
    protected final Stream<DynamicTest> conformance() {
        Broker broker = new Broker(provider(), settings(), Map.of(), resources(), BrokerTraits.defaults());
        return new SuiteRun(broker).start(TOPICS, Pattern.compile(System.getProperty("conformance", "")));
    }
}

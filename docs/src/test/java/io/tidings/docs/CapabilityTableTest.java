package io.tidings.docs;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidings.Address;
import io.tidings.Limits;
import io.tidings.conformance.PlainContext;
import io.tidings.core.SettingKeys;
import io.tidings.spi.IMessageTransport;
import io.tidings.spi.ISupportsBacklogMove;
import io.tidings.spi.ISupportsDeadLetter;
import io.tidings.spi.ISupportsDeduplication;
import io.tidings.spi.ISupportsDelayedDelivery;
import io.tidings.spi.ISupportsJobs;
import io.tidings.spi.ISupportsLockRenewal;
import io.tidings.spi.ISupportsOrdering;
import io.tidings.spi.ISupportsPriority;
import io.tidings.spi.ISupportsRedeliveryDelay;
import io.tidings.spi.ISupportsScheduling;
import io.tidings.spi.ISupportsTransactions;
import io.tidings.spi.ITransportProvider;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The manual's tables of capabilities and keys say what the code declares. */
class CapabilityTableTest {
    private static final List<String> TRANSPORTS = List.of("memory", "sql", "rabbitmq", "kafka", "servicebus");
    private static final Address.Queue QUEUE = new Address.Queue("orders");

    /** Making a transport does no I/O, so nothing listens at these addresses. */
    private static final Map<String, String> SETTINGS = Map.of(
            "tidings.sql.datasource", "shop",
            "tidings.rabbitmq.uri", "amqp://127.0.0.1:1",
            "tidings.kafka.bootstrap-servers", "127.0.0.1:1",
            "tidings.servicebus.connection-string",
                    "Endpoint=sb://127.0.0.1:1;SharedAccessKeyName=k;SharedAccessKey=unused;UseDevelopmentEmulator=true");

    @Test
    void theTableOfCapabilitiesIsWhatTheTransportsDeclare() throws IOException {
        Map<String, Function<IMessageTransport, String>> rows = new LinkedHashMap<>();
        rows.put("Survives a restart", transport -> transport.isDurable() ? "yes" : "no");
        rows.put("Largest message", transport -> size(transport.maxMessageSize(QUEUE)));
        rows.put("Transactions", transport -> transport instanceof ISupportsTransactions ? "yes" : "store");
        rows.put("Jobs", transport -> transport instanceof ISupportsJobs ? "yes" : "store");
        rows.put(
                "Delay",
                transport -> transport instanceof ISupportsDelayedDelivery able
                        ? upTo(able.maxDeliveryDelay(QUEUE))
                        : "store");
        rows.put("Retry delay", transport -> upTo(((ISupportsRedeliveryDelay) transport).maxRedeliveryDelay(QUEUE)));
        rows.put("Schedule and cancel", transport -> transport instanceof ISupportsScheduling ? "yes" : "store");
        rows.put(
                "Deduplication",
                transport ->
                        transport instanceof ISupportsDeduplication able && able.deduplicates(QUEUE) ? "yes" : "store");
        rows.put(
                "Priority",
                transport -> transport instanceof ISupportsPriority able && able.honoursPriority(QUEUE) ? "yes" : "no");
        rows.put(
                "Order by key",
                transport -> ((ISupportsOrdering) transport).needsOrderedDestination() ? "if declared" : "yes");
        rows.put("`renewLock`", transport -> transport instanceof ISupportsLockRenewal ? "yes" : "no");
        rows.put("Dead letters", transport -> transport instanceof ISupportsDeadLetter ? "yes" : "no");
        rows.put(
                "Moves delayed messages with a backlog",
                transport -> transport instanceof ISupportsBacklogMove ? "yes" : "no");

        List<IMessageTransport> transports = TRANSPORTS.stream()
                .map(name -> provider(name).create(new PlainContext(SETTINGS, Map.of())))
                .toList();
        StringBuilder table = new StringBuilder(row("", TRANSPORTS.stream()))
                .append("|---".repeat(TRANSPORTS.size() + 1))
                .append("|\n");
        rows.forEach((name, cell) -> table.append(row(name, transports.stream().map(cell))));
        transports.forEach(IMessageTransport::close);

        assertThat(Files.readString(Path.of("transports/README.md"))).contains("\n\n" + table + "\n");
    }

    @Test
    void everyKeyThatIsReadIsInTheManual() throws IOException {
        assertThat(undocumented("jobs.md", undocumented("configuration.md", SettingKeys.COMMON)))
                .isEmpty();
        for (String name : TRANSPORTS) {
            Set<String> keys = provider(name).settingKeys().stream()
                    .map(key -> key.substring(name.length() + 1))
                    .collect(Collectors.toSet());
            assertThat(undocumented("transports/" + name + ".md", keys))
                    .as(name)
                    .isEmpty();
        }
    }

    private static List<String> undocumented(String page, Collection<String> keys) throws IOException {
        String text = Files.readString(Path.of(page)).replaceAll("<[a-z ]+>", "*");
        return keys.stream().filter(key -> !text.contains(key + "`")).toList();
    }

    private static ITransportProvider provider(String name) {
        return ServiceLoader.load(ITransportProvider.class).stream()
                .map(ServiceLoader.Provider::get)
                .filter(provider -> provider.name().equals(name))
                .findAny()
                .orElseThrow();
    }

    private static String row(String name, Stream<String> cells) {
        return cells.collect(Collectors.joining(" | ", "| " + name + " | ", " |\n"));
    }

    private static String upTo(Duration limit) {
        return limit.compareTo(Limits.MAX_DURATION) >= 0
                ? "yes"
                : limit.toDays() + (limit.toDays() == 1 ? " day" : " days");
    }

    private static String size(long bytes) {
        return bytes >= Integer.MAX_VALUE
                ? "any"
                : bytes >= 2 << 20 ? Math.round(bytes / 1048576.0) + " MiB" : (bytes >> 10) + " KiB";
    }
}

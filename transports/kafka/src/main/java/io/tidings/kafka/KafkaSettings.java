package io.tidings.kafka;

import io.tidings.ConfigurationException;
import io.tidings.spi.Settings;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The settings under {@code tidings.kafka.}, apart from those that pass through to the clients.
 *
 * @param replicationFactor null to follow the size of the cluster
 * @param retention null for the broker's default
 * @param window how many offsets of a partition may be read beyond its oldest unsettled record
 * @param handoverTimeout how long a node that loses a partition keeps the next owner waiting for its handlers
 */
record KafkaSettings(
        String servers,
        String prefix,
        int partitions,
        @Nullable Integer replicationFactor,
        @Nullable Duration retention,
        int maxRecordSize,
        int window,
        Duration handoverTimeout) {
    static final Set<String> KEYS = Set.of(
            "kafka.bootstrap-servers",
            "kafka.prefix",
            "kafka.partitions",
            "kafka.replication-factor",
            "kafka.retention",
            "kafka.max-record-size",
            "kafka.window",
            "kafka.handover-timeout",
            "kafka.client.*");

    private static final int MIB = 1 << 20;
    private static final Pattern SERVER = Pattern.compile("(\\w+://)?(\\[[\\w:.%]+]|[\\w.-]+):\\d{1,5}");
    private static final Pattern PREFIX = Pattern.compile("([a-zA-Z0-9][\\w.-]{0,99})?");

    static KafkaSettings read(Settings settings) {
        String prefix = settings.text("kafka.prefix").orElse("");
        if (!PREFIX.matcher(prefix).matches()) {
            throw new ConfigurationException("tidings.kafka.prefix is '" + prefix
                    + "'. Set it to at most 100 letters, digits, dots, hyphens and underscores, such as 'shop.'.");
        }
        long size = settings.size("kafka.max-record-size").orElse((long) MIB);
        return new KafkaSettings(
                servers(settings),
                prefix,
                settings.integer("kafka.partitions", 1).orElse(3),
                settings.integer("kafka.replication-factor", 1)
                        .map(factor -> within("replication-factor", factor, 1, Short.MAX_VALUE))
                        .orElse(null),
                settings.positiveDuration("kafka.retention").orElse(null),
                within("max-record-size", size, 64 * 1024, 128 * MIB),
                within("window", settings.integer("kafka.window", 1).orElse(32_768), 1, Checkpoint.MAX_SPAN / 2),
                settings.duration("kafka.handover-timeout").orElse(Duration.ofMinutes(1)));
    }

    /** Retries and dead letters carry more headers than the original, which may itself have come compressed. */
    int maxCopySize() {
        return Math.max(8 * MIB, maxRecordSize + MIB);
    }

    private static String servers(Settings settings) {
        String advice = "the brokers' host:port, with commas between them";
        String key = settings.text("kafka.bootstrap-servers").isEmpty()
                        && settings.text("kafka.client.bootstrap.servers").isPresent()
                ? "kafka.client.bootstrap.servers"
                : "kafka.bootstrap-servers";
        settings.required(key, advice);
        List<String> servers = settings.list(key);
        if (servers.isEmpty() || !servers.stream().allMatch(SERVER.asMatchPredicate())) {
            // The value is not repeated, since a URL pasted here may hold a password.
            throw new ConfigurationException(
                    Settings.PREFIX + key + " is not a list of addresses. Set it to " + advice + ".");
        }
        return String.join(",", servers);
    }

    private static int within(String key, long value, int lowest, int highest) {
        if (value < lowest || value > highest) {
            throw new ConfigurationException("tidings.kafka." + key + " is " + value + ". Set it to between " + lowest
                    + " and " + highest + ".");
        }
        return (int) value;
    }
}

package io.tidings.sql;

import io.tidings.ConfigurationException;
import io.tidings.spi.Settings;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The settings under {@code tidings.sql}. */
record SqlSettings(
        String dataSource,
        Dialect dialect,
        Duration lockDuration,
        Duration pollingInterval,
        Duration maxPollingInterval,
        boolean notifications,
        boolean autoCreateSchema) {
    static final Set<String> KEYS = Set.of(
            "sql.datasource",
            "sql.dialect",
            "sql.lock-duration",
            "sql.polling-interval",
            "sql.max-polling-interval",
            "sql.notifications",
            "sql.auto-create-schema");

    private static final Duration USUAL_MIN_POLL = Duration.ofSeconds(1);
    private static final Duration USUAL_MAX_POLL = Duration.ofSeconds(10);

    enum Dialect {
        AUTO,
        PORTABLE
    }

    static SqlSettings of(Settings settings) {
        Optional<Duration> longest = settings.positiveDuration("sql.max-polling-interval");
        Duration min = settings.positiveDuration("sql.polling-interval")
                .or(() -> longest.filter(set -> set.compareTo(USUAL_MIN_POLL) < 0))
                .orElse(USUAL_MIN_POLL);
        Duration max = longest.orElse(Collections.max(List.of(min, USUAL_MAX_POLL)));
        if (max.compareTo(min) < 0) {
            throw new ConfigurationException("tidings.sql.max-polling-interval (" + max
                    + ") is shorter than tidings.sql.polling-interval (" + min + "). Change one of them.");
        }
        return new SqlSettings(
                settings.required("sql.datasource", "a JNDI name, or the name of a @Named DataSource bean"),
                settings.choice("sql.dialect", Dialect.class).orElse(Dialect.AUTO),
                settings.positiveDuration("sql.lock-duration").orElse(Duration.ofSeconds(30)),
                min,
                max,
                settings.flag("sql.notifications").orElse(true),
                settings.flag("sql.auto-create-schema").orElse(true));
    }
}

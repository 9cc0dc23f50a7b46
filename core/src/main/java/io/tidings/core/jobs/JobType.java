package io.tidings.core.jobs;

import io.tidings.ConfigurationException;
import io.tidings.Limits;
import io.tidings.core.host.SafeText;
import io.tidings.jobs.Job;
import io.tidings.spi.Settings;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A job bean with its {@link Job} attributes, and the settings that win over them.
 *
 * @param enabled whether this node runs it
 * @param ticks its declared schedule, if it has one
 */
record JobType(
        String name,
        JobDefinition definition,
        boolean enabled,
        int maxConcurrency,
        int maxAttempts,
        @Nullable Duration timeout,
        @Nullable Ticks ticks) {
    private static final int DEFAULT_CONCURRENCY = 8;

    /** @throws ConfigurationException naming the bean, and the attribute or key that is wrong */
    static JobType of(JobDefinition definition, Settings configured, int defaultAttempts) {
        try {
            String name = nameOf(definition.bean());
            String prefix = "job." + name + ".";
            Settings settings =
                    withAttributes(configured, prefix, definition.bean().getDeclaredAnnotation(Job.class));
            return new JobType(
                    name,
                    definition,
                    settings.flag("jobs.worker").orElse(true)
                            && settings.flag(prefix + "enabled").orElse(true),
                    settings.integer(prefix + "max-concurrency", 1).orElse(DEFAULT_CONCURRENCY),
                    settings.integer(prefix + "max-attempts", 1).orElse(defaultAttempts),
                    settings.positiveDuration(prefix + "timeout").orElse(null),
                    ticks(definition, settings, prefix));
        } catch (IllegalArgumentException | ConfigurationException e) {
            throw new ConfigurationException(
                    "The @Job attributes or the settings of "
                            + definition.bean().getName() + " are wrong. " + e.getMessage(),
                    e);
        }
    }

    /** A line for the log. */
    String summary() {
        return name + ": " + maxConcurrency + " at once, " + maxAttempts + " attempt(s), "
                + (definition.transactional() ? "exactly once" : "at least once")
                + (ticks == null ? "" : ", at '" + ticks.expression() + "' in " + ticks.zone());
    }

    static String nameOf(Class<?> type) {
        Job job = type.getDeclaredAnnotation(Job.class);
        return Limits.checkName("job name", job == null || job.name().isBlank() ? type.getName() : job.name());
    }

    /** Makes each attribute the default of its key, so that both are read and checked alike. */
    private static Settings withAttributes(Settings configured, String prefix, @Nullable Job job) {
        if (job == null) {
            return configured;
        }
        Map<String, String> attributes = Map.of(
                "cron", job.cron(),
                "zone", job.zone(),
                "timeout", job.timeout(),
                "max-concurrency", job.maxConcurrency() == 0 ? "" : Integer.toString(job.maxConcurrency()),
                "max-attempts", job.maxAttempts() == 0 ? "" : Integer.toString(job.maxAttempts()));
        Settings settings = configured;
        for (Map.Entry<String, String> attribute : attributes.entrySet()) {
            String key = prefix + attribute.getKey();
            settings = settings.with(key, configured.text(key).orElse(attribute.getValue()));
        }
        return settings;
    }

    private static @Nullable Ticks ticks(JobDefinition definition, Settings settings, String prefix) {
        ZoneId zone = settings.text(prefix + "zone").map(JobType::zone).orElse(ZoneId.of("UTC"));
        String cron = settings.text(prefix + "cron").orElse("off");
        if (cron.equalsIgnoreCase("off")) {
            return null;
        }
        if (definition.takesArguments()) {
            throw new IllegalArgumentException(
                    "It has a cron expression, but takes arguments. Make it an IJob<Void>, or schedule it with IJobScheduler.");
        }
        return new Ticks(cron, zone);
    }

    private static ZoneId zone(String name) {
        try {
            return ZoneId.of(ZoneId.getAvailableZoneIds().stream()
                    .filter(name::equalsIgnoreCase)
                    .findAny()
                    .orElse(name));
        } catch (DateTimeException e) {
            throw new IllegalArgumentException(
                    "There is no time zone '" + SafeText.line(name) + "'. Name one such as Europe/Berlin or UTC.", e);
        }
    }
}

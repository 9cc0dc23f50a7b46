package io.tidings.core;

import io.tidings.ConfigurationException;
import io.tidings.core.host.SafeText;
import io.tidings.spi.Settings;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the {@code tidings.} keys that nothing reads. */
public final class SettingKeys {
    /** The keys that belong to no transport. {@code *} stands for any text. */
    public static final Set<String> COMMON = Set.of(
            "transport",
            "service",
            "route.*.queue",
            "route.*.topic",
            "default-queue",
            "default-topic",
            "topology",
            "retry.max-attempts",
            "retry.initial-delay",
            "retry.max-delay",
            "retry.unmatched-max-attempts",
            "retry.dead-letter-destination",
            "retry.non-retryable",
            "consumer.*.max-concurrency",
            "consumer.*.max-attempts",
            "consumer.*.enabled",
            "consumer.*.ignore-others",
            "destination.*.ordered",
            "connect-wait-timeout",
            "shutdown-timeout",
            "stuck-after",
            "idle-subscription-after",
            "reconnect.initial-delay",
            "reconnect.max-attempts",
            "transactions",
            "max-message-size",
            "deduplication-window",
            "jobs.worker",
            "jobs.retention",
            "jobs.failed-retention",
            "job.*.enabled",
            "job.*.max-concurrency",
            "job.*.max-attempts",
            "job.*.timeout",
            "job.*.cron",
            "job.*.zone",
            "store.datasource",
            "store.inbox-retention",
            "console.role",
            "console.path",
            "executor");

    private static final Logger LOG = System.getLogger(SettingKeys.class.getName());
    private static final int TYPO_DISTANCE = 2;

    private SettingKeys() {}

    /**
     * Fails on a key that is a slip away from a real one. Any other unknown key gets a warning, since it may belong to a
     * transport that is not deployed, or be a variable that a platform sets, such as {@code TIDINGS_SERVICE_HOST}.
     */
    static void check(Settings settings, Set<String> ofTransports) {
        List<String> real =
                Stream.concat(COMMON.stream(), ofTransports.stream()).sorted().toList();
        for (String key : settings.keys()) {
            checkValueReadLater(settings, key);
            if (settings.text(key).isEmpty() || real.stream().anyMatch(pattern -> isRead(settings, key, pattern))) {
                continue;
            }
            String dotted = Settings.dotted(key);
            String nearest = Collections.min(real, Comparator.comparingInt(pattern -> distance(dotted, pattern)));
            String problem = Settings.PREFIX + SafeText.line(key) + " is not a setting. The nearest one is "
                    + Settings.PREFIX + nearest + ".";
            if (distance(dotted, nearest) <= TYPO_DISTANCE) {
                throw new ConfigurationException(problem);
            }
            LOG.log(Level.WARNING, problem);
        }
    }

    /** These are read only once something uses their source, which is too late to find a mistake. */
    private static void checkValueReadLater(Settings settings, String key) {
        if (key.matches("consumer\\..+\\.max[-.](concurrency|attempts)")) {
            settings.integer(key, 1);
        } else if (key.matches("consumer\\..+\\.(enabled|ignore[-.]others)|destination\\..+\\.ordered")) {
            settings.flag(key);
        }
    }

    /** An environment variable is listed with dots alone, and is read if the real spelling finds a value. */
    private static boolean isRead(Settings settings, String key, String pattern) {
        if (regex(pattern, UnaryOperator.identity()).matcher(key).matches()) {
            return true;
        }
        Matcher dotted = regex(pattern, Settings::dotted).matcher(key);
        if (!dotted.matches()) {
            return false;
        }
        String spelt = pattern;
        for (int group = 1; group <= dotted.groupCount(); group++) {
            spelt = spelt.replaceFirst("\\*", Matcher.quoteReplacement(dotted.group(group)));
        }
        return settings.text(spelt).isPresent();
    }

    private static Pattern regex(String pattern, UnaryOperator<String> spelling) {
        return Pattern.compile(Stream.of(pattern.split("\\*", -1))
                .map(spelling)
                .map(Pattern::quote)
                .collect(Collectors.joining("(.+)")));
    }

    /** The edit distance, where the pattern's {@code *} takes any text for free. */
    private static int distance(String key, String pattern) {
        int[] row = IntStream.rangeClosed(0, key.length()).toArray();
        for (char wanted : pattern.replace('-', '.').toCharArray()) {
            int[] above = row;
            row = new int[above.length];
            row[0] = above[0] + 1;
            for (int i = 1; i < row.length; i++) {
                row[i] = wanted == '*'
                        ? Math.min(above[i - 1], row[i - 1])
                        : Math.min(
                                above[i - 1] + (key.charAt(i - 1) == wanted ? 0 : 1),
                                Math.min(above[i], row[i - 1]) + 1);
            }
        }
        return row[key.length()];
    }
}

package io.tidings.spi;

import io.tidings.ConfigurationException;
import io.tidings.Limits;
import java.time.DateTimeException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The configuration under {@code tidings.}. Keys are given without that prefix. Values tolerate stray spaces and any
 * letter case, an empty one counts as unset, and a wrong one throws a {@link ConfigurationException} that names its key.
 */
public final class Settings {
    public static final String PREFIX = "tidings.";

    private static final Pattern QUANTITY = Pattern.compile("(\\d{1,12}) *([a-z]*)");
    private static final Map<String, Long> MILLIS =
            Map.of("ms", 1L, "s", 1_000L, "m", 60_000L, "min", 60_000L, "h", 3_600_000L, "d", 86_400_000L);
    private static final Map<String, Long> BYTES = Map.ofEntries(
            Map.entry("", 1L),
            Map.entry("b", 1L),
            Map.entry("kb", 1_000L),
            Map.entry("mb", 1_000_000L),
            Map.entry("gb", 1_000_000_000L),
            Map.entry("kib", 1L << 10),
            Map.entry("mib", 1L << 20),
            Map.entry("gib", 1L << 30));

    private final Function<String, Optional<String>> values;
    private final Iterable<String> names;

    /**
     * @param values finds a value by its full name, with the prefix
     * @param names the full names that are set, as their sources spell them
     */
    public Settings(Function<String, Optional<String>> values, Iterable<String> names) {
        this.values = values;
        this.names = names;
    }

    /** Settings from a map whose keys are full names, such as {@code tidings.transport}. */
    public static Settings of(Map<String, String> properties) {
        Map<String, String> copy = Map.copyOf(properties);
        return new Settings(name -> Optional.ofNullable(copy.get(name)), copy.keySet());
    }

    /** A copy in which one key has another value. */
    public Settings with(String key, String value) {
        return new Settings(name -> name.equals(PREFIX + key) ? Optional.of(value) : values.apply(name), names);
    }

    public Optional<String> text(String key) {
        return values.apply(PREFIX + key).map(String::strip).filter(value -> !value.isEmpty());
    }

    /** Reads a key that must be set. {@code advice} ends the sentence "Set it to …". */
    public String required(String key, String advice) {
        return text(key)
                .orElseThrow(() -> new ConfigurationException(PREFIX + key + " is not set. Set it to " + advice + "."));
    }

    /** Reads a name within the {@link Limits}, in its own letter case. */
    public Optional<String> name(String key) {
        try {
            return text(key).map(value -> Limits.checkName("value of " + PREFIX + key, value));
        } catch (IllegalArgumentException e) {
            throw new ConfigurationException(String.valueOf(e.getMessage()), e);
        }
    }

    public Optional<Boolean> flag(String key) {
        return parse(key, "true or false", value -> switch (value) {
            case "true", "yes", "on", "1" -> true;
            case "false", "no", "off", "0" -> false;
            default -> throw new IllegalArgumentException();
        });
    }

    public Optional<Integer> integer(String key, int lowest) {
        return parse(key, "a whole number of at least " + lowest, value -> {
            int number = Integer.parseInt(value.replace("_", ""));
            if (number < lowest) {
                throw new IllegalArgumentException();
            }
            return number;
        });
    }

    /** Reads {@code 500ms}, {@code 30s}, {@code 5m}, {@code 2h}, {@code 7d} or ISO-8601. A bare number other than 0 is ambiguous. */
    public Optional<Duration> duration(String key) {
        return parse(key, "a duration of up to 100 years, such as 500ms, 30s, 5m or PT30S", value -> {
            Duration duration = value.startsWith("p")
                    ? Duration.parse(value)
                    : Duration.ofMillis(value.equals("0") ? 0 : quantity(value, MILLIS));
            if (duration.isNegative() || duration.compareTo(Limits.MAX_DURATION) > 0) {
                throw new IllegalArgumentException();
            }
            return duration;
        });
    }

    /** Like {@link #duration}, for a key where zero makes no sense. */
    public Optional<Duration> positiveDuration(String key) {
        Optional<Duration> duration = duration(key);
        if (duration.filter(Duration::isZero).isPresent()) {
            throw new ConfigurationException(PREFIX + key + " is zero. Set it to a longer duration, such as 30s.");
        }
        return duration;
    }

    /** Reads a positive number of bytes, such as {@code 4096}, {@code 256KiB} or {@code 1 MB}. */
    public Optional<Long> size(String key) {
        return parse(key, "a size such as 4096, 256KiB or 16MiB", value -> {
            long bytes = quantity(value, BYTES);
            if (bytes == 0) {
                throw new IllegalArgumentException();
            }
            return bytes;
        });
    }

    /** Reads one of an enum's constants, with hyphens or underscores. */
    public <E extends Enum<E>> Optional<E> choice(String key, Class<E> type) {
        String choices = Stream.of(type.getEnumConstants())
                .map(constant -> constant.name().toLowerCase(Locale.ROOT).replace('_', '-'))
                .collect(Collectors.joining(", "));
        return parse(
                key,
                "one of " + choices,
                value -> Enum.valueOf(type, value.toUpperCase(Locale.ROOT).replace('-', '_')));
    }

    /** Reads a list with commas between its items. */
    public List<String> list(String key) {
        return text(key).stream()
                .flatMap(value -> Stream.of(value.split(",", -1)))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .toList();
    }

    /** The keys that are set. One from an environment variable is in lower case, with a dot for each underscore. */
    public Set<String> keys() {
        Set<String> keys = new TreeSet<>();
        for (String name : names) {
            String dotted =
                    name.contains(".") ? name : name.toLowerCase(Locale.ROOT).replace('_', '.');
            if (dotted.startsWith(PREFIX)) {
                keys.add(dotted.substring(PREFIX.length()));
            }
        }
        return keys;
    }

    /** The values whose keys start with a prefix such as {@code kafka.client.}, by the rest of their keys. */
    public Map<String, String> under(String prefix) {
        String dotted = dotted(prefix);
        Map<String, String> found = new TreeMap<>();
        for (String key : keys()) {
            if (key.startsWith(prefix) || key.startsWith(dotted)) {
                text(key).ifPresent(value -> found.put(key.substring(prefix.length()), value));
            }
        }
        return found;
    }

    /** Spells a key as {@link #keys()} does when an environment variable sets it. */
    public static String dotted(String key) {
        return key.replaceAll("[^A-Za-z0-9]", ".").toLowerCase(Locale.ROOT);
    }

    private <T> Optional<T> parse(String key, String expected, Function<String, T> parser) {
        return text(key).map(value -> {
            try {
                return parser.apply(value.toLowerCase(Locale.ROOT));
            } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
                throw new ConfigurationException(PREFIX + key + " is '" + value + "'. Set it to " + expected + ".");
            }
        });
    }

    private static long quantity(String value, Map<String, Long> units) {
        Matcher matcher = QUANTITY.matcher(value);
        Long unit = matcher.matches() ? units.get(matcher.group(2)) : null;
        if (unit == null) {
            throw new IllegalArgumentException();
        }
        return Math.multiplyExact(Long.parseLong(matcher.group(1)), unit);
    }
}

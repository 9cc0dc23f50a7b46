package io.tidings.bench;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;

/** The command line. */
record Options(String suite, Pattern cases, Pattern contenders, int rounds, int seconds, List<String> jvm) {
    static Options parse(String... arguments) {
        Map<String, String> values = new HashMap<>(Map.of("--cases", "", "--contenders", "", "--rounds", "3", "--seconds", "3", "--jvm", "-Xmx4g"));
        if (arguments.length % 2 == 0) {
            throw new IllegalArgumentException("Name a suite, and give each option a value.");
        }
        for (int i = 1; i < arguments.length; i += 2) {
            if (values.replace(arguments[i], arguments[i + 1]) == null) {
                throw new IllegalArgumentException(arguments[i] + " is not one of " + new TreeSet<>(values.keySet()) + ".");
            }
        }
        Function<String, String> value = name -> requireNonNull(values.get(name));
        return new Options(
                arguments[0].strip().toLowerCase(Locale.ROOT),
                Pattern.compile(value.apply("--cases"), Pattern.CASE_INSENSITIVE),
                Pattern.compile(value.apply("--contenders"), Pattern.CASE_INSENSITIVE),
                Integer.parseInt(value.apply("--rounds")),
                Integer.parseInt(value.apply("--seconds")),
                List.of(value.apply("--jvm").split(" +", -1)));
    }
}

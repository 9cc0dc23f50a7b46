package io.tidings.testing.application;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** A command line of one subject, followed by options that each have a value. */
public record CommandLine(String subject, Map<String, String> options) {
    /** Reads the arguments, given the default of every option there is, such as {@code --rounds}. */
    public static CommandLine parse(String[] arguments, Set<String> subjects, Map<String, String> defaults) {
        String usage = " Give one of " + new TreeSet<>(subjects) + ", then any of " + new TreeSet<>(defaults.keySet())
                + ", each with a value.";
        String subject = arguments.length == 0 ? "" : arguments[0].strip().toLowerCase(Locale.ROOT);
        if (!subjects.contains(subject) || arguments.length % 2 == 0) {
            throw new IllegalArgumentException(List.of(arguments) + " is not a command." + usage);
        }
        Map<String, String> options = new HashMap<>(defaults);
        for (int i = 1; i < arguments.length; i += 2) {
            if (options.replace(arguments[i], arguments[i + 1].strip()) == null) {
                throw new IllegalArgumentException(arguments[i] + " is not an option." + usage);
            }
        }
        return new CommandLine(subject, options);
    }

    public String text(String option) {
        return requireNonNull(options.get(option), option);
    }

    public int number(String option) {
        String digits = text(option).replaceAll("[,_]", "");
        if (!digits.matches("\\d{1,9}")) {
            throw new IllegalArgumentException(option + " is '" + text(option) + "'. Give a whole number.");
        }
        return Integer.parseInt(digits);
    }

    public Pattern pattern(String option) {
        return Pattern.compile(text(option), Pattern.CASE_INSENSITIVE);
    }
}

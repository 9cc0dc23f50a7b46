package io.tidings.bench;

import static java.util.Objects.requireNonNull;

import io.tidings.testing.application.CommandLine;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The command line. */
record Options(Suite suite, Pattern cases, Pattern contenders, int rounds, int seconds, List<String> jvm) {
    static Options parse(String... arguments) {
        Map<String, Suite> suites = Suite.ALL.stream().collect(Collectors.toMap(Suite::name, suite -> suite));
        CommandLine line = CommandLine.parse(
                arguments,
                suites.keySet(),
                Map.of("--cases", "", "--contenders", "", "--rounds", "3", "--seconds", "3", "--jvm", "-Xmx4g"));
        return new Options(
                requireNonNull(suites.get(line.subject())),
                line.pattern("--cases"),
                line.pattern("--contenders"),
                line.number("--rounds"),
                line.number("--seconds"),
                List.of(line.text("--jvm").split(" +", -1)));
    }
}

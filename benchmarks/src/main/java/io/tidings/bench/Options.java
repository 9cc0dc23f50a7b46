package io.tidings.bench;

import static java.util.Objects.requireNonNull;

import io.tidings.testing.application.CommandLine;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The command line. */
record Options(Suite suite, Pattern cases, Pattern contenders, int rounds, int seconds, List<String> jvm) {
    /** The same for every contender. A heap that grows while it is timed can spend a third of the time on page faults. */
    private static final String HEAP = "-Xms3g -Xmx3g -XX:+AlwaysPreTouch";

    static Options parse(String... arguments) {
        Map<String, Suite> suites = Suite.ALL.stream().collect(Collectors.toMap(Suite::name, each -> each));
        CommandLine line = CommandLine.parse(
                arguments,
                suites.keySet(),
                Map.of("--cases", "", "--contenders", "", "--rounds", "", "--seconds", "", "--jvm", HEAP));
        Suite suite = requireNonNull(suites.get(line.subject()));
        int usual = suite.isSurvey() ? 1 : 3;
        return new Options(
                suite,
                line.pattern("--cases"),
                line.pattern("--contenders"),
                line.text("--rounds").isEmpty() ? usual : line.number("--rounds"),
                line.text("--seconds").isEmpty() ? usual : line.number("--seconds"),
                List.of(line.text("--jvm").split(" +", -1)));
    }
}

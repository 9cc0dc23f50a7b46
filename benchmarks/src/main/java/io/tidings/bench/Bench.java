package io.tidings.bench;

import io.tidings.testing.services.ChildProcess;
import io.tidings.testing.services.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The program behind {@code scripts/bench}. */
public final class Bench {
    private static final Duration LONGEST_TRIAL = Duration.ofMinutes(15);

    private Bench() {}

    public static void main(String[] arguments) throws IOException {
        Options options = Options.parse(arguments);
        Suite suite = options.suite();
        if (suite.isSurvey()) {
            write(suite.name(), new Survey(options).run());
        } else {
            Results results = run(suite, options);
            if (results.has(Entry.LADEN)) {
                write(suite.name() + "-laden", results.toCsv(Entry.LADEN));
            }
            write(suite.name(), results.toCsv(Entry.BARE));
        }
        System.exit(0);
    }

    private static void write(String name, String csv) throws IOException {
        Files.writeString(Programs.checkout().resolve("benchmarks/target/" + name + ".csv"), csv);
        System.out.print("\n" + name + ".csv\n" + csv);
    }

    /** The contenders take turns within each round, so that a slow spell of the machine does not fall on one alone. */
    private static Results run(Suite suite, Options options) {
        Services services = new Services(suite.transport(), suite.transport().equals("sql"));
        if (suite.transport().equals("kafka")) {
            // The broker is a JVM too, and whoever came first would pay for warming it up.
            Entry last = suite.entries().get(suite.entries().size() - 1);
            trial(last, List.copyOf(last.cases()), services.forTrial(), options);
        }
        Results results = new Results();
        for (int round = 1; round <= options.rounds(); round++) {
            for (Entry entry : suite.entries()) {
                List<Case> cases = entry.cases().stream()
                        .filter(each -> options.cases().matcher(each.label).find())
                        .sorted()
                        .toList();
                if (!cases.isEmpty()
                        && options.contenders().matcher(entry.name()).find()) {
                    for (String line : trial(entry, cases, services.forTrial(), options)
                            .lines()
                            .toList()) {
                        note(line, round, entry, results);
                    }
                }
            }
        }
        return results;
    }

    private static String trial(Entry entry, List<Case> cases, Service service, Options options) {
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        command.addAll(options.jvm());
        command.addAll(List.of(
                "-cp", entry.classPath(), Trial.class.getName(), entry.type(), Integer.toString(options.seconds())));
        cases.forEach(each -> command.add(each.name()));
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(Programs.checkout().resolve("benchmarks/target").toFile());
        builder.environment().putAll(service.toEnvironment());
        return ChildProcess.run(builder, LONGEST_TRIAL);
    }

    private static void note(String line, int round, Entry entry, Results results) {
        if (line.startsWith(Trial.RESULT)) {
            String[] words = line.split(" ", -1);
            Case measured = Case.valueOf(words[1]);
            double value = Double.parseDouble(words[2]);
            results.add(measured, entry.name(), value);
            System.out.printf(
                    "round %d  %-20s %-22s %10s%n", round, entry.name(), measured.label, Results.format(value));
        } else {
            System.err.println(line);
        }
    }
}

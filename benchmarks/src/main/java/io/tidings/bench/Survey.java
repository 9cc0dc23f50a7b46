package io.tidings.bench;

import io.tidings.bench.tidings.SurveyTrial;
import io.tidings.bench.wide.Figure;
import io.tidings.testing.services.ChildProcess;
import io.tidings.testing.services.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Runs a suite that has no peers. Its trials name their own cases, and what else they print goes to SUITE.log. */
final class Survey {
    private final Options options;
    private final Services services;
    private final Map<String, List<Figure>> figures = new LinkedHashMap<>();
    private final StringBuilder log = new StringBuilder();

    Survey(Options options) {
        this.options = options;
        String transport = options.suite().transport();
        services = new Services(transport, !transport.equals("memory"));
    }

    /** Returns the medians as CSV. */
    String run() throws IOException {
        String part = options.suite().name().replace("wide-", "");
        // The memory transport's backlog is in the heap.
        boolean smallHeap = Set.of("sql", "rabbitmq", "kafka").contains(part)
                && options.cases().matcher(SurveyTrial.SMALL_HEAP).find();
        for (int round = 1; round <= options.rounds(); round++) {
            trial(part, options.jvm());
            if (smallHeap) {
                trial(SurveyTrial.SMALL_HEAP, List.of("-Xmx256m", "-XX:+ExitOnOutOfMemoryError"));
            }
        }
        return figures.values().stream().map(Survey::row).collect(Collectors.joining("", Results.HEADER, ""));
    }

    private void trial(String part, List<String> jvm) throws IOException {
        Path target = Programs.checkout().resolve("benchmarks/target");
        ProcessBuilder builder = Programs.java(
                        jvm,
                        SurveyTrial.class.getName(),
                        options.cases().pattern(),
                        Integer.toString(options.seconds()),
                        part)
                .directory(target.toFile());
        builder.environment().put("CLASSPATH", Entry.tidings("SurveyTrial").classPath());
        builder.environment().putAll(services.forTrial().toEnvironment());
        try (ChildProcess child = ChildProcess.start(builder)) {
            follow(child);
            Path file = Files.writeString(target.resolve(options.suite().name() + ".log"), log.append(child.output()));
            if (child.awaitExit(Duration.ZERO) != 0) {
                throw new IllegalStateException("The trial failed. See the end of " + file + ".");
            }
        }
    }

    /** Shows each figure as it comes, so that a later failure does not take it along. */
    private void follow(ChildProcess child) {
        int read = 0;
        boolean alive = true;
        while (alive) {
            LockSupport.parkNanos(Duration.ofSeconds(1).toNanos());
            alive = child.isAlive();
            String output = child.output();
            int end = output.lastIndexOf('\n') + 1;
            output.substring(read, end)
                    .lines()
                    .map(Figure::parse)
                    .flatMap(Optional::stream)
                    .forEach(figure -> {
                        figures.computeIfAbsent(figure.label(), label -> new ArrayList<>())
                                .add(figure);
                        System.out.printf("%-32s %10s%n", figure.label(), Results.format(figure.value()));
                    });
            read = end;
        }
    }

    private static String row(List<Figure> rounds) {
        Figure first = rounds.get(0);
        boolean alone = first.peerName().isEmpty();
        return String.join(
                        ",",
                        first.label(),
                        median(rounds, Figure::value),
                        alone ? "" : median(rounds, Figure::peer),
                        first.peerName(),
                        "",
                        alone ? "" : median(rounds, Figure::ratio))
                + "\n";
    }

    private static String median(List<Figure> rounds, Function<Figure, Double> column) {
        return Results.format(Results.median(rounds.stream().map(column).toList()));
    }
}

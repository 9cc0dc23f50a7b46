package io.tidings.chaos;

import io.tidings.testing.application.CommandLine;
import io.tidings.testing.services.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The program behind {@code scripts/chaos}. The seed fixes the faults and their victims; timing differs from run to run. */
public final class Chaos {
    private static final int PRODUCERS = 2;
    private static final int CONSUMERS = 2;
    private static final int SENDING_SECONDS_PER_FAULT = 3;
    private static final Duration LONGEST_WAIT_FOR_SENDS = Duration.ofMinutes(10);

    private Chaos() {}

    public static void main(String[] arguments) throws Exception {
        java.util.logging.Logger.getLogger("").setLevel(java.util.logging.Level.WARNING);
        System.exit(run(arguments).holds() ? 0 : 1);
    }

    static Ledger.Balance run(String... arguments) throws IOException, InterruptedException {
        CommandLine line = CommandLine.parse(
                arguments,
                Set.of("sql", "rabbitmq", "kafka"),
                Map.of(
                        "--messages",
                        "1000000",
                        "--faults",
                        "50",
                        "--seed",
                        "1",
                        "--transactional",
                        "10",
                        "--kinds",
                        ""));
        Random random = new Random(line.number("--seed"));
        List<Fault> faults = schedule(line.pattern("--kinds"), line.number("--faults"), random);
        int messages = line.number("--messages");
        int perSecondEach = 1 + messages / PRODUCERS / SENDING_SECONDS_PER_FAULT / Math.max(1, faults.size());
        Path folder = Files.createTempDirectory(
                Files.createDirectories(Programs.checkout().resolve("chaos/target/runs")), line.subject());
        System.out.println("The nodes' logs go to " + folder);

        Ledger.Balance balance;
        try (Stage stage = new Stage(line.subject(), folder);
                Crew crew = new Crew(folder, perSecondEach, line.number("--transactional"))) {
            crew.hire(PRODUCERS, CONSUMERS);
            for (int done = 0; done < faults.size(); done++) {
                Thread.sleep(500 + random.nextInt(1_000));
                long sent = awaitSent(folder, (long) messages * (done + 1) / (faults.size() + 1));
                System.out.printf(
                        "fault %d of %d after %d messages: %s%n", done + 1, faults.size(), sent, faults.get(done));
                faults.get(done).strike.at(stage, crew, random);
            }
            awaitSent(folder, messages);
            crew.stopProducers();
            balance = Audit.await(folder, stage.database()).balance();
        }
        System.out.println((balance.holds() ? "PASSED" : "FAILED") + " " + line.subject() + " faults=" + faults.size()
                + " " + balance);
        return balance;
    }

    /** Deals the kinds like cards, so that each comes up before any comes twice. */
    private static List<Fault> schedule(Pattern kinds, int count, Random random) {
        List<Fault> deck = Stream.of(Fault.values())
                .filter(fault -> kinds.matcher(fault.name()).find())
                .collect(Collectors.toCollection(ArrayList::new));
        if (deck.isEmpty()) {
            throw new IllegalArgumentException("--kinds matches none of " + List.of(Fault.values()) + ".");
        }
        List<Fault> faults = new ArrayList<>();
        while (faults.size() < count) {
            Collections.shuffle(deck, random);
            faults.addAll(deck);
        }
        return faults.subList(0, count);
    }

    /** Spreads the faults over the traffic, and so proves too that sending recovers from each. */
    private static long awaitSent(Path folder, long wanted) throws IOException, InterruptedException {
        Instant limit = Instant.now().plus(LONGEST_WAIT_FOR_SENDS);
        long sent;
        while ((sent = Journal.count(folder, Journal.CONFIRMED)) < wanted) {
            if (Instant.now().isAfter(limit)) {
                throw new IllegalStateException("The producers have stalled at " + sent + " messages.");
            }
            Thread.sleep(100);
        }
        return sent;
    }
}

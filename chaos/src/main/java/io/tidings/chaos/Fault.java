package io.tidings.chaos;

import io.tidings.testing.services.ChildProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Random;

/** What can go wrong. Each fault is over when it returns. */
enum Fault {
    KILL_PRODUCER((stage, crew, random) -> crew.replace(crew.anyProducer(random))),
    KILL_CONSUMER((stage, crew, random) -> crew.replace(crew.anyConsumer(random))),
    KILL_SERVER(Fault::killServer),
    FREEZE(Fault::freeze),
    CUT((stage, crew, random) -> stage.anyServer(random).proxy().cut()),
    BLACK_HOLE(Fault::blackHole),
    EXHAUST_POOL(Fault::exhaustPool);

    private static final Duration PAST_THE_LEASE = Stage.LEASE.plusSeconds(2);
    private static final Duration PAST_THE_POOLS_WAIT = Duration.ofSeconds(4);

    @FunctionalInterface
    interface IStrike {
        void at(Stage stage, Crew crew, Random random) throws IOException, InterruptedException;
    }

    @SuppressWarnings("ImmutableEnumChecker") // the functions hold no state
    final IStrike strike;

    Fault(IStrike strike) {
        this.strike = strike;
    }

    private static void killServer(Stage stage, Crew crew, Random random) {
        Stage.Server server = stage.anyServer(random);
        server.kill().run();
        server.restart().run();
    }

    private static void freeze(Stage stage, Crew crew, Random random) throws InterruptedException {
        ChildProcess node = crew.anyNode(random);
        node.signal("STOP");
        Thread.sleep(PAST_THE_LEASE.toMillis());
        node.signal("CONT");
    }

    /** The connections that lost bytes are reset in the end, as TCP itself would, though much later. */
    private static void blackHole(Stage stage, Crew crew, Random random) throws InterruptedException {
        Stage.Server server = stage.anyServer(random);
        server.proxy().blackHole();
        Thread.sleep(PAST_THE_LEASE.toMillis());
        server.proxy().restore();
        server.proxy().cut();
    }

    private static void exhaustPool(Stage stage, Crew crew, Random random) throws IOException, InterruptedException {
        Path order = Files.createFile(crew.exhaustOrder(crew.anyNode(random)));
        Thread.sleep(PAST_THE_POOLS_WAIT.toMillis());
        Files.delete(order);
    }
}

package io.tidings.kafka;

import static io.tidings.kafka.Node.ids;
import static io.tidings.kafka.Node.keyed;
import static io.tidings.kafka.Node.take;
import static io.tidings.kafka.Site.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidings.ConsumerOptions;
import io.tidings.DeadLetterQuery;
import io.tidings.MessageHeaders;
import io.tidings.PartitionKey;
import io.tidings.conformance.PlainContext;
import io.tidings.core.Messaging;
import io.tidings.spi.Delivery;
import io.tidings.spi.IMessageReceiver;
import io.tidings.testing.services.ChildProcess;
import io.tidings.testing.services.Kafka;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Consumers whose JVMs really die. */
class CrashTest {
    private static final String SHORT_SESSION = "kafka.client.session.timeout.ms=1500";
    private static final int HALTED = 42;
    private static final ConsumerOptions THREE_ATTEMPTS =
            ConsumerOptions.defaults().withMaxAttempts(3);

    record Work(@PartitionKey String key, String name) {}

    /** Retries offset 5, holds offset 8 and completes the rest of ten. */
    static final class Unfinished {
        public static void main(String[] settings) {
            Node node = Node.connect(new PlainContext(PlainContext.parse(settings), Map.of()));
            List<Delivery> all = new ArrayList<>(take(node.open(), 10));
            all.remove(8);
            List<Delivery> failed = List.of(all.remove(5));
            node.complete(all);
            node.retry(failed, Duration.ofSeconds(1));
            Runtime.getRuntime().halt(HALTED);
        }
    }

    static final class Fragile {
        public static void main(String[] settings) throws InterruptedException {
            Messaging messaging = Site.application(PlainContext.parse(settings));
            messaging.start();
            messaging
                    .queue()
                    .runConsumer(
                            Work.class,
                            message -> {
                                System.out.println("ran " + message.body().name() + " as attempt " + message.attempt());
                                if (message.body().name().equals("poison")) {
                                    Runtime.getRuntime().halt(HALTED);
                                }
                            },
                            THREE_ATTEMPTS);
        }
    }

    private final Site site =
            new Site(Kafka.shared(), "kafka.partitions=1", "default-queue=work", "retry.initial-delay=200ms");

    @AfterEach
    void close() throws Exception {
        site.close();
    }

    @Test
    void afterAKillTheCommitStandsAtTheFailedRecordAndOnlyTheUnsettledComeBack() {
        Node node = site.nodeWithQueue();
        node.enqueue(
                IntStream.range(0, 10).mapToObj(i -> keyed("k" + i, "" + i)).toList());

        assertThat(site.fork(Unfinished.class, SHORT_SESSION).awaitExit(Site.PATIENCE))
                .isEqualTo(HALTED);

        assertThat(site.committed()).isEqualTo(5);
        IMessageReceiver receiver = node.open();
        assertThat(take(receiver, 2))
                .map(again -> again.envelope().id() + " count " + again.count() + " attempts "
                        + again.envelope().headers().get(MessageHeaders.ATTEMPTS))
                .containsExactlyInAnyOrder("5 count 1 attempts 1", "8 count 2 attempts null");
        assertThat(ids(Node.look(receiver))).isEmpty();
    }

    @Test
    void aMessageThatHaltsItsJvmIsParkedAndItsNeighboursAreHandled() {
        Messaging observer = site.start();
        List<String> names = IntStream.range(0, 12)
                .mapToObj(i -> i == 4 ? "poison" : "fine" + i)
                .toList();
        // Every other one has no key, and so takes the other way when it is set apart.
        observer.queue()
                .enqueueBatch(IntStream.range(0, 12)
                        .mapToObj(i -> new Work(i % 2 == 0 ? "k" + i % 8 : null, names.get(i)))
                        .toList());
        Node inspector = site.node();
        StringBuilder output = new StringBuilder();

        for (int life = 1; true; life++) {
            assertThat(life).as("JVMs used up; they printed:%n%s", output).isLessThanOrEqualTo(8);
            ChildProcess consumer = site.fork(Fragile.class, SHORT_SESSION);
            eventually()
                    .pollInterval(Duration.ofMillis(500))
                    .until(() -> !consumer.isAlive()
                            || inspector
                                            .transport()
                                            .inspect(Set.of(Site.QUEUE))
                                            .get(0)
                                            .backlog()
                                    == 0);
            output.append(consumer.output());
            if (consumer.isAlive()) {
                break;
            }
        }

        assertThat(observer.deadLetters().list(DeadLetterQuery.all()))
                .singleElement()
                .satisfies(letter -> {
                    assertThat(new String(letter.body(), UTF_8)).contains("poison");
                    assertThat(letter.reason()).startsWith("crashed");
                });
        assertThat(output)
                .contains(names.stream()
                        .map(name -> "ran " + name + " as attempt 1")
                        .toList());
        assertThat(output.toString().lines().filter(line -> line.startsWith("ran fine")))
                .allMatch(line -> line.endsWith("attempt 1"));
    }

    @Test
    void aHandlerThatAlwaysFailsGetsThreeAttemptsOverThreeNodesAndTheirRestarts() {
        List<String> attempts = new CopyOnWriteArrayList<>();
        Supplier<Messaging> node = () -> {
            Messaging messaging = site.start("retry.initial-delay=1s");
            messaging
                    .queue()
                    .startConsumer(
                            Work.class,
                            message -> {
                                attempts.add(message.body().name() + message.attempt());
                                throw new IllegalStateException("always");
                            },
                            THREE_ATTEMPTS);
            return messaging;
        };
        Deque<Messaging> nodes = Stream.generate(node).limit(3).collect(Collectors.toCollection(ArrayDeque::new));
        nodes.getFirst().queue().enqueueBatch(List.of(new Work("k", "keyed"), new Work(null, "unkeyed")));
        eventually().until(() -> attempts.size() >= 2);

        for (int restart = 0; restart < 3; restart++) {
            nodes.removeFirst().close();
            nodes.addLast(node.get());
        }

        eventually().until(() -> nodes.getFirst().deadLetters().count(DeadLetterQuery.all()) == 2);
        assertThat(attempts)
                .containsExactlyInAnyOrder("keyed1", "keyed2", "keyed3", "unkeyed1", "unkeyed2", "unkeyed3");
    }
}

package io.tidings.rabbitmq;

import static io.tidings.rabbitmq.Clients.await;
import static io.tidings.rabbitmq.Clients.newQueue;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidings.Address;
import io.tidings.DeadLetterQuery;
import io.tidings.DestinationDeclaration;
import io.tidings.MessageHeaders;
import io.tidings.core.Messaging;
import io.tidings.rabbitmq.Clients.Order;
import io.tidings.spi.Delivery;
import io.tidings.spi.IMessageFeed;
import io.tidings.testing.services.ChildProcess;
import io.tidings.testing.services.Programs;
import io.tidings.testing.services.RabbitMq;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(600)
class CrashTest {
    private static final int HALTED = 42;

    @RegisterExtension
    final Clients clients = new Clients();

    /** A JVM that the first message halts while the others, fetched beside it, are running. */
    static final class Victim {
        public static void main(String[] arguments) throws InterruptedException {
            Address.Queue queue = new Address.Queue(arguments[0]);
            Messaging node = new Clients().node(System.getenv("BROKER"), queue, "retry.max-attempts=2");
            node.queue().startConsumer(Order.class, message -> {
                if (message.body().id().equals("poison")) {
                    Runtime.getRuntime().halt(HALTED);
                } else if (!message.headers().containsKey(MessageHeaders.ISOLATED)) {
                    // Lasts until the crash, unless this run is the one in which the poison is being isolated.
                    Thread.sleep(500);
                }
                System.out.println("handled " + message.body().id());
            });
            new CountDownLatch(1).await();
        }
    }

    @Test
    void changingTheWindowOfABusyFeedPassesForNoCrash() throws InterruptedException {
        Address.Queue queue = newQueue();
        DestinationDeclaration source = DestinationDeclaration.of(queue);
        RabbitMqTransport transport = clients.transport(RabbitMq.shared().uri());
        transport.ensure(List.of(source));
        int count = 5_000;
        transport.send(
                queue,
                IntStream.range(0, count)
                        .mapToObj(i -> Clients.message("m" + i))
                        .toList());
        BlockingQueue<Delivery> arrived = new LinkedBlockingQueue<>();
        IMessageFeed feed = clients.keep(transport.openFeed(source, 50, Clients.into(arrived)));
        List<Integer> counts = new ArrayList<>();

        for (int window = 51; counts.size() < count; window++) {
            List<Delivery> batch = new ArrayList<>(List.of(arrived.take()));
            arrived.drainTo(batch);
            batch.forEach(delivery -> counts.add(delivery.count()));
            transport.complete(batch);
            feed.resize(window);
        }

        assertThat(Set.copyOf(counts)).containsOnly(1);
    }

    @ParameterizedTest
    @CsvSource({"quorum, false", "classic, false", "quorum, true"})
    void aMessageThatHaltsTheJvmIsParkedAloneAfterABoundedNumberOfRuns(String type, boolean ordered) {
        Address.Queue queue = newQueue();
        String uri = RabbitMq.shared().uri();
        Messaging observer = clients.node(
                uri, queue, "rabbitmq.queue-type=" + type, "destination." + queue.name() + ".ordered=" + ordered);
        List<String> innocent = List.of("a", "b", "c");
        observer.queue().enqueue(new Order("poison"));
        observer.queue().enqueueBatch(innocent.stream().map(Order::new).toList());
        DeadLetterQuery parked = DeadLetterQuery.all().withSource(queue);
        StringBuilder output = new StringBuilder();
        int crashes = 0;

        while (true) {
            ProcessBuilder command = Programs.java(Victim.class, queue.name());
            command.environment().put("BROKER", uri);
            try (ChildProcess victim = ChildProcess.start(command)) {
                await().pollInterval(Duration.ofMillis(100))
                        .until(() -> !victim.isAlive()
                                || (observer.deadLetters().count(parked) > 0
                                        && innocent.stream()
                                                .allMatch(id -> (output + victim.output()).contains("handled " + id))));
                if (victim.isAlive()) {
                    break;
                }
                assertThat(victim.awaitExit(Clients.PATIENCE))
                        .as(victim.output())
                        .isEqualTo(HALTED);
                output.append(victim.output());
                // Two runs make it a suspect and two use up its attempts. A crash can lose an acknowledgement.
                assertThat(++crashes).isLessThanOrEqualTo(8);
            }
        }

        assertThat(crashes).isGreaterThanOrEqualTo(3);
        assertThat(observer.deadLetters().list(parked)).isNotEmpty().allSatisfy(letter -> {
            assertThat(new String(letter.body(), UTF_8)).contains("poison");
            assertThat(letter.reason()).startsWith("crashed");
        });
    }
}

package io.tidings.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tidings.Address;
import io.tidings.DeadLetter;
import io.tidings.DeadLetterQuery;
import io.tidings.DestinationDeclaration;
import io.tidings.MessageHeaders;
import io.tidings.spi.Envelope;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;

/** The checks of one topic. Each check gets an instance of its own, which closes whatever it opened. */
abstract class Checks implements AutoCloseable {
    /** A delay that a check sits out. */
    static final Duration SHORT = Duration.ofMillis(1_200);

    /** For steps that must overlap, which the common pool of a small machine would run in turn. */
    static final Executor OWN_THREAD = task -> new Thread(task).start();

    /** A broker's clock may count in coarser units than this JVM's. */
    private static final Duration CLOCK_TOLERANCE = Duration.ofMillis(20);

    private static final int MAX_DELIVERIES = 20;

    final Broker broker;
    final Client here;
    final Client there;
    final Duration timeout;

    private final String unique = "t" + UUID.randomUUID().toString().substring(0, 8);
    private final Deque<Runnable> cleanUps = new ArrayDeque<>();

    Checks(Broker broker) {
        this.broker = broker;
        this.here = broker.here();
        this.there = broker.there();
        this.timeout = broker.traits().timeout();
    }

    /** A name that no other check uses. */
    final String name(String ending) {
        return unique + "-" + ending;
    }

    /** Describes a source without creating it. */
    static DestinationDeclaration declare(Address.Source source) {
        return DestinationDeclaration.of(source).withMaxDeliveries(MAX_DELIVERIES);
    }

    final DestinationDeclaration create(DestinationDeclaration declaration) {
        here.ensure(declaration);
        return declaration;
    }

    final DestinationDeclaration queue() {
        return create(declare(new Address.Queue(name("q"))));
    }

    final DestinationDeclaration orderedQueue() {
        return create(declare(new Address.Queue(name("q"))).withOrdered(true));
    }

    /** Describes this check's topic, which its first subscription creates. */
    final DestinationDeclaration topic() {
        return DestinationDeclaration.of(new Address.Topic(name("t")));
    }

    final DestinationDeclaration declareSubscription(String ending) {
        return declare(new Address.Topic(name("t")).subscription(name(ending)));
    }

    final DestinationDeclaration subscription(String ending) {
        return create(declareSubscription(ending));
    }

    /** A client that this check may close. */
    final Client connect(Map<String, String> changes) {
        Client client = broker.connect(changes);
        onClose(client::close);
        return client;
    }

    final Tap tap(DestinationDeclaration source, Client... clients) {
        Tap tap = new Tap(source, timeout);
        onClose(tap::close);
        Stream.of(clients).forEach(tap::join);
        return tap;
    }

    /** Proves that a source holds nothing, by sending it a marker that must be all that comes. */
    final void assertEmpty(DestinationDeclaration source) {
        try (Tap tap = tap(source, there)) {
            here.send(source, message("marker"));
            tap.expectOnly("marker");
        }
    }

    final List<DeadLetter> awaitDeadLetters(Address.Source source, int count) {
        DeadLetterQuery query = DeadLetterQuery.all().withSource(source);
        eventually(() -> assertThat(there.deadLetters(query)).hasSize(count));
        return there.deadLetters(query);
    }

    final void eventually(ThrowingRunnable assertion) {
        await().atMost(timeout)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(100))
                .pollInSameThread()
                .dontCatchUncaughtExceptions()
                .untilAsserted(assertion);
    }

    static void assertNotEarly(Instant start, Duration delay) {
        assertThat(Duration.between(start, Instant.now()))
                .as("the wait")
                .isGreaterThanOrEqualTo(delay.minus(CLOCK_TOLERANCE));
    }

    static Envelope message(String id) {
        return new Envelope(Map.of(MessageHeaders.ID, id), ('"' + id + '"').getBytes(UTF_8));
    }

    static Envelope keyed(String key, String id) {
        return message(id).with(MessageHeaders.PARTITION_KEY, key);
    }

    static Envelope[] messages(int count) {
        return IntStream.range(0, count).mapToObj(i -> message("m" + i)).toArray(Envelope[]::new);
    }

    static String[] ids(Envelope... envelopes) {
        return Stream.of(envelopes).map(Envelope::id).toArray(String[]::new);
    }

    final void onClose(Runnable cleanUp) {
        cleanUps.push(cleanUp);
    }

    @Override
    public final void close() {
        cleanUps.forEach(Runnable::run);
    }
}

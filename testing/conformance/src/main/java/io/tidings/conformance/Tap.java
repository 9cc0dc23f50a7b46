package io.tidings.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidings.DestinationDeclaration;
import io.tidings.spi.Delivery;
import io.tidings.spi.IMessageReceiver;
import io.tidings.spi.ISupportsPull;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Receives from one source on one or more clients. It asks each in turn, since a broker may give one of them everything. */
final class Tap implements AutoCloseable {
    private static final Duration TURN = Duration.ofMillis(100);

    /** How long to go on looking for a message that must not come. Not every broker keeps a marker behind it. */
    private static final Duration QUIET = Duration.ofMillis(400);

    private record Line(Client client, IMessageReceiver receiver) {}

    private final DestinationDeclaration source;
    private final Duration timeout;
    private final List<Line> lines = new ArrayList<>();
    private int turn;

    Tap(DestinationDeclaration source, Duration timeout) {
        this.source = source;
        this.timeout = timeout;
    }

    void join(Client client) {
        lines.add(new Line(client, client.as(ISupportsPull.class).openReceiver(source)));
    }

    IMessageReceiver receiver() {
        return lines.get(0).receiver();
    }

    Held next() {
        return take(1).get(0);
    }

    /** The next delivery, which must be this message. */
    Held next(String id) {
        Held held = next();
        assertThat(held.id()).as("the next message of %s", source.address()).isEqualTo(id);
        return held;
    }

    List<Held> take(int count) {
        List<Held> taken = poll(count, timeout);
        assertThat(taken)
                .as("deliveries from %s within %s", source.address(), timeout)
                .hasSize(count);
        return taken;
    }

    /** Completes exactly these messages, in any order, and finds no others. */
    void expectOnly(String... ids) {
        List<String> seen = new ArrayList<>();
        while (seen.size() < ids.length) {
            seen.add(next().complete().id());
        }
        assertThat(seen).as("the messages of %s", source.address()).containsExactlyInAnyOrder(ids);
        expectNothing();
    }

    void expectNothing() {
        expectNothingFor(QUIET);
    }

    void expectNothingFor(Duration time) {
        assertThat(poll(1, time))
                .as("further deliveries from %s", source.address())
                .extracting(Held::id)
                .isEmpty();
    }

    List<Held> poll(int count, Duration time) {
        List<Held> taken = new ArrayList<>();
        long start = System.nanoTime();
        while (taken.size() < count && System.nanoTime() - start < time.toNanos()) {
            Line line = lines.get(turn++ % lines.size());
            int wanted = count - taken.size();
            List<Delivery> batch = line.receiver().receive(wanted, Long.MAX_VALUE, TURN);
            assertThat(batch).as("one batch").hasSizeLessThanOrEqualTo(wanted);
            batch.forEach(delivery -> taken.add(new Held(line.client(), delivery)));
        }
        return taken;
    }

    @Override
    public void close() {
        lines.forEach(line -> line.receiver().close());
        lines.clear();
    }
}

package io.tidings.rabbitmq;

import com.rabbitmq.client.BuiltinExchangeType;
import io.tidings.SendOptions;
import java.time.Duration;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Delays without a plugin. Rung {@code n} is a queue that keeps every message for 2<sup>n</sup> ticks, so none waits
 * behind a longer one. A routing key is a label and then the delay in binary, lowest bit first. Each rung's exchange
 * passes a message to its queue or straight to the rung below, as its bit says, and below the lowest rung it is due.
 */
enum DelayLadder {
    NORMAL("delay-"),
    /** A quorum queue puts a message with a priority above 4 at its head, where it would hold up older ones. */
    URGENT("urgent-delay-");

    private static final Duration TICK = Duration.ofMillis(50);
    private static final int RUNGS = 26;
    static final Duration MAX_DELAY = TICK.multipliedBy((1L << RUNGS) - 1);

    private final String prefix;

    DelayLadder(String kind) {
        prefix = Names.OWN + kind;
    }

    static DelayLadder forPriority(int priority) {
        return priority > SendOptions.NORMAL_PRIORITY ? URGENT : NORMAL;
    }

    Target.Route route(String label, Duration delay) {
        if (delay.compareTo(MAX_DELAY) > 0) {
            throw new IllegalArgumentException("RabbitMQ delays a message by at most " + MAX_DELAY + ", not " + delay);
        }
        StringBuilder key = new StringBuilder(label);
        int rung = -1;
        for (long ticks = delay.plus(TICK).minusNanos(1).dividedBy(TICK); ticks > 0; ticks >>= 1) {
            key.append('.').append(ticks & 1);
            rung++;
        }
        return new Target.Route(rung(rung), key.toString());
    }

    /** What must exist for the ladder to be whole. */
    Stream<Target> parts() {
        return Stream.concat(IntStream.range(0, RUNGS).mapToObj(n -> Target.queue(rung(n))), Stream.of(seal()));
    }

    void build(Catalog catalog, String dueExchange) {
        for (int n = 0; n < RUNGS; n++) {
            String below = n == 0 ? dueExchange : rung(n - 1);
            String upToBit = "*.".repeat(n + 1);
            catalog.createExchange(rung(n), BuiltinExchangeType.TOPIC, Map.of());
            // The broker rounds a message's time of arrival down to the millisecond.
            catalog.createQueue(rung(n), QueueArguments.delaying((TICK.toMillis() << n) + 1, below));
            catalog.bind(rung(n), upToBit + "1.#", Target.queue(rung(n)));
            catalog.bind(rung(n), upToBit + "0.#", Target.exchange(below));
        }
        catalog.createExchange(seal().name(), BuiltinExchangeType.FANOUT, Map.of());
    }

    /** Made last, to say that the bindings are there, which AMQP cannot show. */
    private Target seal() {
        return Target.exchange(prefix + "built");
    }

    private String rung(int n) {
        return prefix + (n < 10 ? "0" : "") + n;
    }
}

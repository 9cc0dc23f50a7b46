package io.tidings.rabbitmq;

import com.rabbitmq.client.BuiltinExchangeType;
import io.tidings.ConfigurationException;
import io.tidings.spi.NameMapping;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Delays without a plugin. Rung {@code n} is a queue that keeps every message for 2<sup>n</sup> ticks, so none waits
 * behind a longer one. A routing key spells the delay in binary, lowest bit first. Each rung's exchange passes a message
 * to its queue or straight to the rung below, as its bit says, and below the lowest rung it is due.
 *
 * <p>The broker keeps a message that it cannot route in its rung, where a few dozen would hold up all others. So every
 * message has somewhere to go, even when its queue was deleted or its topic has no subscription.
 */
final class DelayLadder {
    private static final Duration TICK = Duration.ofMillis(50);
    private static final int RUNGS = 26;
    static final Duration MAX_DELAY = TICK.multipliedBy((1L << RUNGS) - 1);

    private static final String DUE = Names.OWN + "due";
    private static final String UNDELIVERABLE = Names.OWN + "undeliverable";
    /** Created last, so it also says that all bindings are there. */
    private static final String DISCARD = Names.OWN + "discard";

    private final Catalog catalog;
    private final boolean mayCreate;
    private volatile boolean complete;

    DelayLadder(Catalog catalog, boolean mayCreate) {
        this.catalog = catalog;
        this.mayCreate = mayCreate;
    }

    static Target.Route route(Target target, Duration delay) {
        if (delay.compareTo(MAX_DELAY) > 0) {
            throw new IllegalArgumentException("RabbitMQ delays a message by at most " + MAX_DELAY + ", not " + delay);
        }
        StringBuilder key = new StringBuilder(label(target));
        int rung = -1;
        for (long ticks = delay.plus(TICK).minusNanos(1).dividedBy(TICK); ticks > 0; ticks >>= 1) {
            key.append('.').append(ticks & 1);
            rung++;
        }
        return new Target.Route(rung(rung), key.toString());
    }

    /** Lets delayed messages reach a target. */
    void attach(Target target) {
        ensure();
        String pattern = label(target) + ".#";
        if (!target.isQueue()) {
            catalog.bind(DUE, pattern, Target.queue(DISCARD));
        }
        catalog.bind(DUE, pattern, target);
    }

    /** Throws unless the ladder is whole, or may be made so. */
    void require() {
        if (mayCreate) {
            ensure();
        } else {
            problem().ifPresent(problem -> {
                throw new ConfigurationException(problem);
            });
        }
    }

    Optional<String> problem() {
        Optional<String> missing = complete
                ? Optional.empty()
                : Stream.concat(
                                Stream.of(DISCARD, UNDELIVERABLE),
                                IntStream.range(0, RUNGS).mapToObj(DelayLadder::rung))
                        .filter(name -> catalog.queue(name).isEmpty())
                        .findFirst();
        complete = missing.isEmpty();
        return missing.map(name -> "The RabbitMQ queue '" + name + "', which delays and retries need, does not exist."
                + " Start once with tidings.topology=ensure, as a user who may configure.");
    }

    /** Makes the next use look again. */
    void forget() {
        complete = false;
    }

    private void ensure() {
        if (!complete) {
            build();
        }
    }

    private synchronized void build() {
        if (problem().isEmpty()) {
            return;
        }
        catalog.createExchange(UNDELIVERABLE, BuiltinExchangeType.FANOUT, Map.of());
        catalog.createQueue(UNDELIVERABLE, QueueArguments.storage());
        catalog.bind(UNDELIVERABLE, "", Target.queue(UNDELIVERABLE));
        catalog.createExchange(DUE, BuiltinExchangeType.TOPIC, Map.of("alternate-exchange", UNDELIVERABLE));
        for (int n = 0; n < RUNGS; n++) {
            String below = n == 0 ? DUE : rung(n - 1);
            String upToBit = "*.".repeat(n + 1);
            catalog.createExchange(rung(n), BuiltinExchangeType.TOPIC, Map.of());
            // The broker rounds a message's time of arrival down to the millisecond.
            catalog.createQueue(rung(n), QueueArguments.delaying((TICK.toMillis() << n) + 1, below));
            catalog.bind(rung(n), upToBit + "1.#", Target.queue(rung(n)));
            catalog.bind(rung(n), upToBit + "0.#", new Target(false, below));
        }
        catalog.createQueue(DISCARD, QueueArguments.discarding());
        complete = true;
    }

    private static String rung(int n) {
        return Names.OWN + (n < 10 ? "delay-0" : "delay-") + n;
    }

    /** One word of a routing key, which the name itself could not be. */
    private static String label(Target target) {
        return NameMapping.digest(target.isQueue() ? "queue" : "exchange", target.name());
    }
}

package io.tidings.rabbitmq;

import com.rabbitmq.client.BuiltinExchangeType;
import io.tidings.ConfigurationException;
import io.tidings.spi.NameMapping;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * The way of a delayed message: down a {@link DelayLadder}, and from its foot to the target.
 *
 * <p>The broker keeps a message that it cannot route in its rung, where a few dozen would hold up all others. So every
 * message has somewhere to go, even when its queue was deleted or its topic has no subscription.
 */
final class Delays {
    private static final Logger LOG = System.getLogger(Delays.class.getName());
    private static final String DUE = Names.OWN + "due";
    private static final Target UNDELIVERABLE = Target.queue(Names.OWN + "undeliverable");
    private static final Target DISCARD = Target.queue(Names.OWN + "discard");

    private final Catalog catalog;
    private final boolean mayCreate;
    private final Set<DelayLadder> whole = ConcurrentHashMap.newKeySet();
    private final Set<Target> bound = ConcurrentHashMap.newKeySet();

    Delays(Catalog catalog, boolean mayCreate) {
        this.catalog = catalog;
        this.mayCreate = mayCreate;
    }

    /** Builds what is missing of the ladders, and lets delayed messages reach a target. */
    void attach(Target target, List<DelayLadder> ladders) {
        ladders.forEach(this::ensure);
        bind(target);
    }

    /** Where to publish a message that is to reach a target later. Throws unless the way is there, or may be made. */
    Target.Route route(Target target, Duration delay, int priority) {
        DelayLadder ladder = DelayLadder.forPriority(priority);
        if (mayCreate) {
            ensure(ladder);
        } else {
            problem(ladder).ifPresent(problem -> {
                throw new ConfigurationException(problem);
            });
        }
        if (!bound.contains(target)) {
            bindIfAllowed(target);
        }
        return ladder.route(label(target), delay);
    }

    Optional<String> problem(DelayLadder ladder) {
        if (whole.contains(ladder)) {
            return Optional.empty();
        }
        Optional<Target> missing = Stream.concat(Stream.of(UNDELIVERABLE, DISCARD), ladder.parts())
                .filter(part -> !catalog.exists(part))
                .findFirst();
        if (missing.isEmpty()) {
            whole.add(ladder);
        }
        return missing.map(part -> "The RabbitMQ " + part + ", which delays and retries need, does not exist."
                + " Start once with tidings.topology=ensure, as a user who may configure.");
    }

    /** Makes the next use look again. */
    void forget() {
        whole.clear();
        bound.clear();
    }

    /** Makes the next use bind a queue again, which may have been deleted and made anew. */
    void forget(Target target) {
        bound.remove(target);
    }

    private void ensure(DelayLadder ladder) {
        if (!whole.contains(ladder)) {
            build(ladder);
        }
    }

    private synchronized void build(DelayLadder ladder) {
        if (problem(ladder).isPresent()) {
            catalog.createExchange(UNDELIVERABLE.name(), BuiltinExchangeType.FANOUT, Map.of());
            catalog.createQueue(UNDELIVERABLE.name(), QueueArguments.storage());
            catalog.bind(UNDELIVERABLE.name(), "", UNDELIVERABLE);
            catalog.createQueue(DISCARD.name(), QueueArguments.discarding());
            catalog.createExchange(DUE, BuiltinExchangeType.TOPIC, Map.of("alternate-exchange", UNDELIVERABLE.name()));
            ladder.build(catalog, DUE);
            whole.add(ladder);
        }
    }

    /**
     * AMQP cannot look at a binding, and without one a message would strand. So this is done whatever the topology mode;
     * it needs no right to configure.
     */
    private void bindIfAllowed(Target target) {
        try {
            bind(target);
        } catch (ConfigurationException refused) {
            bound.add(target);
            LOG.log(
                    Level.WARNING,
                    "{0} Unless that binding was made beforehand, delayed messages end up in the {1}.",
                    refused.getMessage(),
                    UNDELIVERABLE);
        }
    }

    private void bind(Target target) {
        String pattern = label(target) + ".#";
        if (!target.isQueue()) {
            catalog.bind(DUE, pattern, DISCARD);
        }
        catalog.bind(DUE, pattern, target);
        bound.add(target);
    }

    /** One word of a routing key, which the name itself could not be. */
    private static String label(Target target) {
        return NameMapping.digest(target.isQueue() ? "queue" : "exchange", target.name());
    }
}

package io.tidings.rabbitmq;

import com.rabbitmq.client.BuiltinExchangeType;
import io.tidings.Address;
import io.tidings.ConfigurationException;
import io.tidings.DestinationDeclaration;
import io.tidings.DestinationNotFoundException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;

/** Makes, checks and deletes what stands for a destination on the broker. */
final class Topology {
    private static final Logger LOG = System.getLogger(Topology.class.getName());

    private final Catalog catalog;
    private final Delays delays;
    private final RabbitMqSettings settings;
    private final AtomicBoolean warned = new AtomicBoolean();
    /** Those with provider arguments, without which a queue cannot be compared with its declaration. */
    private final Map<Address, DestinationDeclaration> customized = new ConcurrentHashMap<>();

    private final Set<Address.Source> withPriorities = ConcurrentHashMap.newKeySet();
    private final Set<Address.Source> lastSeenUnordered = ConcurrentHashMap.newKeySet();

    Topology(Catalog catalog, Delays delays, RabbitMqSettings settings) {
        this.catalog = catalog;
        this.delays = delays;
        this.settings = settings;
    }

    void ensure(DestinationDeclaration declaration) {
        remember(declaration);
        Target target = Target.of(declaration.address());
        boolean existed = catalog.exists(target);
        try {
            if (declaration.address() instanceof Address.Topic topic) {
                ensureTopic(topic);
            } else {
                ensureSource(declaration, existed);
            }
        } catch (ConfigurationException refused) {
            if (!existed) {
                throw refused;
            }
            warnOnce(refused);
        }
    }

    List<String> validate(List<DestinationDeclaration> declarations) {
        declarations.forEach(this::remember);
        List<String> problems = new ArrayList<>();
        declarations.forEach(declaration -> problem(declaration).ifPresent(problems::add));
        if (problems.isEmpty()) {
            delays.forget();
            declarations.stream()
                    .filter(declaration -> declaration.maxDeliveries() > 0)
                    .flatMap(consumed -> ladders(consumed.address()).stream())
                    .distinct()
                    .forEach(ladder -> delays.problem(ladder).ifPresent(problems::add));
        }
        return problems;
    }

    /** Whether the source is ordered; throws if it does not exist, or is not ordered and should be. */
    boolean checkOrder(DestinationDeclaration declaration) {
        delays.forget(Target.of(declaration.address()));
        requireExists(declaration.address());
        boolean ordered = isOrdered(declaration.source());
        if (declaration.ordered() && !ordered) {
            throw new ConfigurationException(unordered(declaration.source()));
        }
        return ordered;
    }

    /** The broker logs an error for each look at a missing queue, so this does not look again where there was none. */
    Optional<Catalog.QueueState> shelf(Address.Source source) {
        Optional<Catalog.QueueState> shelf =
                lastSeenUnordered.contains(source) ? Optional.empty() : catalog.queue(Names.shelf(source));
        if (shelf.isEmpty()) {
            lastSeenUnordered.add(source);
        }
        return shelf;
    }

    void requireExists(Address address) {
        if (!catalog.exists(Target.of(address))) {
            throw new DestinationNotFoundException(address);
        }
    }

    /** Throws if the queue was made in a way that would ignore priorities. */
    void requirePriorities(Address.Source source) {
        if (!withPriorities.contains(source)) {
            requireExists(source);
            typeProblem(source).ifPresent(problem -> {
                throw new ConfigurationException(problem);
            });
            withPriorities.add(source);
        }
    }

    void ensureDeadLetters(Address.Source source) {
        catalog.createQueue(Names.deadLetters(source), QueueArguments.storage());
    }

    /** Dead letters stay until someone deletes them. */
    void delete(Address.Source source) {
        catalog.deleteQueue(Names.queue(source));
        catalog.deleteQueue(Names.shelf(source));
        String deadLetters = Names.deadLetters(source);
        if (catalog.queue(deadLetters).equals(Optional.of(Catalog.QueueState.UNUSED))) {
            catalog.deleteQueue(deadLetters);
        }
        delays.forget(Target.of(source));
        withPriorities.remove(source);
        lastSeenUnordered.remove(source);
        customized.remove(source);
    }

    private void ensureTopic(Address.Topic topic) {
        Target exchange = Target.of(topic);
        catalog.createExchange(exchange.name(), BuiltinExchangeType.FANOUT, Map.of());
        if (!carriesReplies(topic)) {
            attach(exchange, topic);
        }
    }

    /** No reply is ever delayed, so a requester needs no right to the delay queues. */
    private static boolean carriesReplies(Address.Topic topic) {
        return topic.name().startsWith("tidings.replies");
    }

    private void ensureSource(DestinationDeclaration declaration, boolean existed) {
        Address.Source source = declaration.source();
        Target queue = Target.of(source);
        if (!existed) {
            // The shelf comes first, so that an ordered queue is never seen without one.
            if (declaration.ordered()) {
                catalog.createQueue(Names.shelf(source), QueueArguments.shelf(declaration));
            }
            catalog.createQueue(queue.name(), arguments(declaration));
        }
        if (source instanceof Address.Subscription subscription) {
            ensureTopic(subscription.topic());
            catalog.bind(Names.exchange(subscription.topic()), "#", queue);
            if (carriesReplies(subscription.topic())) {
                return;
            }
        }
        if (!declaration.temporary()) {
            ensureDeadLetters(source);
        }
        attach(queue, source);
        if (isOrdered(source)) {
            attach(Target.queue(Names.shelf(source)), source);
        }
    }

    /** Sending and receiving work without delays, so a user who may not set those up is only warned. */
    private void attach(Target target, Address owner) {
        try {
            delays.attach(target, ladders(owner));
        } catch (ConfigurationException refused) {
            warnOnce(refused);
        }
    }

    private List<DelayLadder> ladders(Address address) {
        return settings.hasPriorities(address) ? List.of(DelayLadder.values()) : List.of(DelayLadder.NORMAL);
    }

    private Optional<String> problem(DestinationDeclaration declaration) {
        Address address = declaration.address();
        List<Target> needed = new ArrayList<>(List.of(Target.of(address)));
        if (address instanceof Address.Subscription subscription) {
            needed.add(Target.of(subscription.topic()));
        }
        if (address instanceof Address.Source source && declaration.maxDeliveries() > 0 && !declaration.temporary()) {
            needed.add(Target.queue(Names.deadLetters(source)));
        }
        Optional<String> missing = needed.stream()
                .filter(target -> !catalog.exists(target))
                .findFirst()
                .map(target -> "The " + address + " needs the RabbitMQ " + target + ", which does not exist.");
        if (missing.isPresent() || !(address instanceof Address.Source source) || declaration.temporary()) {
            return missing;
        } else if (declaration.ordered() && !isOrdered(source)) {
            return Optional.of(unordered(source));
        }
        return settings.hasPriorities(source) ? typeProblem(source) : missing;
    }

    /** AMQP cannot read a queue's arguments. It can only declare the queue again, which needs the right to configure. */
    private Optional<String> typeProblem(Address.Source source) {
        DestinationDeclaration declaration = customized.getOrDefault(source, DestinationDeclaration.of(source));
        try {
            return catalog.declareQueue(Names.queue(source), arguments(declaration.withOrdered(false)))
                    .map(objection -> "The " + source + " is not the classic priority queue that"
                            + " tidings.rabbitmq.queue-type says it is (" + objection + "). Drain and delete it, or"
                            + " change that setting.");
        } catch (ConfigurationException refused) {
            warnOnce(refused);
            return Optional.empty();
        }
    }

    private Map<String, Object> arguments(DestinationDeclaration declaration) {
        return QueueArguments.source(
                declaration.withOrdered(isOrdered(declaration.source())), settings.queueType(declaration.address()));
    }

    private boolean isOrdered(Address.Source source) {
        lastSeenUnordered.remove(source);
        return catalog.queue(Names.shelf(source)).isPresent();
    }

    private static String unordered(Address.Source source) {
        String name = source instanceof Address.Subscription subscription
                ? subscription.topic().name()
                : source.name();
        return ("The %s was not created ordered, so it cannot keep partition keys in order. Drain and delete the"
                        + " RabbitMQ queue '%s', and set tidings.destination.%s.ordered=true wherever it is declared.")
                .formatted(source, Names.queue(source), name);
    }

    private void remember(DestinationDeclaration declaration) {
        if (!declaration.providerArguments().isEmpty()) {
            customized.put(declaration.address(), declaration);
        }
    }

    private void warnOnce(ConfigurationException refused) {
        if (warned.compareAndSet(false, true)) {
            LOG.log(Level.WARNING, "{0} Until then Tidings relies on what was made beforehand.", refused.getMessage());
        }
    }
}

package io.tidings.core.dispatch;

import io.tidings.Address;
import io.tidings.ConfigurationException;
import io.tidings.ConsumerOptions;
import io.tidings.Incoming;
import io.tidings.core.connection.Connection;
import io.tidings.core.host.Environment;
import io.tidings.core.routing.KebabCase;
import io.tidings.core.routing.MessageTypes;
import io.tidings.core.routing.Router;
import io.tidings.core.routing.Routes;
import io.tidings.core.routing.TypeHierarchy;
import io.tidings.core.send.MessageIds;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Works out which sources a handler listens to, and refuses the handlers that could not work as written. */
public final class Binder {
    private final Environment environment;
    private final Connection connection;
    private final Router router;
    private final MessageTypes types;

    /** Ends the name of every temporary subscription of this running instance. */
    private final String instance = MessageIds.instanceName();

    public Binder(Environment environment, Connection connection, Router router, MessageTypes types) {
        this.environment = environment;
        this.connection = connection;
        this.router = router;
        this.types = types;
    }

    /** Binds the application's {@link Incoming} methods. */
    List<Binding> bind(List<HandlerMethod> methods) {
        methods.forEach(method -> naming(method, () -> types.register(TypeHierarchy.erase(method.messageType()))));
        List<Binding> bindings = new ArrayList<>();
        BindingChecks checks = new BindingChecks(router, types);
        for (HandlerMethod method : methods) {
            naming(method, () -> {
                Handler handler = new Handler(
                        method.name(),
                        method.messageType(),
                        options(method.incoming()),
                        method.transactional(),
                        method.invocation());
                for (Address destination : destinations(method, handler)) {
                    Binding binding = bind(destination, handler, () -> subscriptionOf(method));
                    checks.add(method, binding);
                    bindings.add(binding);
                }
            });
        }
        checks.finish();
        return bindings;
    }

    /** Binds a handler that is started in code, to queues or to topics. */
    List<Binding> bind(Routes<?> routes, Handler handler) {
        ConsumerOptions options = handler.options();
        types.register(handler.messageClass());
        Set<Address> destinations = new LinkedHashSet<>();
        if (options.source().isPresent()) {
            destinations.add(routes.named(options.source().get()));
        } else {
            TypeHierarchy.leaves(handler.messageClass()).forEach(leaf -> destinations.add(routeOf(routes, leaf)));
        }
        if (destinations.stream().anyMatch(Address.Queue.class::isInstance)
                && (options.subscription().isPresent() || options.temporary() || options.ignoreOthers())) {
            throw new IllegalArgumentException(
                    "subscription, temporary and ignoreOthers are for subscribers. A queue has no other copy of a message.");
        }
        return destinations.stream()
                .map(destination -> bind(
                        destination,
                        handler,
                        () -> options.subscription()
                                .orElseGet(() -> service(handler).orElse("default"))))
                .toList();
    }

    /** Where a type is received from. An abstract one has no name by convention that any message would be sent to. */
    static <A extends Address> A routeOf(Routes<A> routes, Class<?> type) {
        return TypeHierarchy.isConcrete(type)
                ? routes.of(type)
                : routes.explicit(type).or(routes::fallback).orElseThrow(() -> unrouted(type));
    }

    private Binding bind(Address destination, Handler handler, Supplier<String> subscription) {
        String name = destination instanceof Address.Topic ? subscription.get() : destination.name();
        ConsumerSettings configured = ConsumerSettings.of(environment.settings(), name);
        Address.Source source = destination instanceof Address.Topic topic
                ? topic.subscription(handler.options().temporary() ? name + "." + instance : name)
                : (Address.Source) destination;
        return new Binding(source, configured.applyTo(handler), configured.enabled());
    }

    private Set<Address> destinations(HandlerMethod method, Handler handler) {
        Incoming incoming = method.incoming();
        Set<Address> destinations = new LinkedHashSet<>();
        if (!incoming.queue().isBlank()) {
            destinations.add(new Address.Queue(incoming.queue()));
        }
        if (!incoming.topic().isBlank()) {
            destinations.add(new Address.Topic(incoming.topic()));
        }
        if (destinations.isEmpty()) {
            for (Class<?> leaf : TypeHierarchy.leaves(handler.messageClass())) {
                List<Address> routed = router.destinationsOf(leaf);
                if (routed.isEmpty()) {
                    throw unrouted(leaf);
                }
                // Work on a queue is not for a handler that wants its own copy on every instance.
                routed.stream()
                        .filter(address -> !incoming.temporary() || address instanceof Address.Topic)
                        .forEach(destinations::add);
            }
        }
        boolean subscribes = destinations.stream().anyMatch(Address.Topic.class::isInstance);
        if (!subscribes && (!incoming.subscription().isBlank() || incoming.temporary() || incoming.ignoreOthers())) {
            throw new ConfigurationException(
                    "It sets subscription, temporary or ignoreOthers, but listens to no topic. Name one, or remove them.");
        }
        return destinations;
    }

    private String subscriptionOf(HandlerMethod method) {
        if (!method.incoming().subscription().isBlank()) {
            return method.incoming().subscription().strip();
        }
        String bean = KebabCase.of(method.bean().getSimpleName());
        return service(method.incoming().temporary(), "it names this subscription")
                .map(service -> service + "." + bean)
                .orElse(bean);
    }

    private Optional<String> service(Handler handler) {
        return service(handler.options().temporary(), "it names the subscription of " + handler.name());
    }

    /** A name that outlives the process must not be one that another application could derive too. */
    private Optional<String> service(boolean temporary, String because) {
        return connection.transport().isDurable() && !temporary
                ? Optional.of(environment.requireService(because))
                : Optional.ofNullable(environment.service());
    }

    private static ConsumerOptions options(Incoming incoming) {
        ConsumerOptions options = ConsumerOptions.defaults()
                .withAckMode(incoming.ack())
                .withIgnoreOthers(incoming.ignoreOthers())
                .withTemporary(incoming.temporary());
        options = incoming.maxConcurrency() == 0 ? options : options.withMaxConcurrency(incoming.maxConcurrency());
        return incoming.maxAttempts() == 0 ? options : options.withMaxAttempts(incoming.maxAttempts());
    }

    private static ConfigurationException unrouted(Class<?> type) {
        return new ConfigurationException(
                type.getTypeName() + " has no route, and its messages would each go by their own class."
                        + " Name the queue or topic, give the type a route, or seal it.");
    }

    private static void naming(HandlerMethod method, Runnable step) {
        try {
            step.run();
        } catch (ConfigurationException | IllegalArgumentException e) {
            throw new ConfigurationException(method.name() + ": " + e.getMessage(), e);
        }
    }
}

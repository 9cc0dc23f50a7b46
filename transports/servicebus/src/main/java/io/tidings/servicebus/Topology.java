package io.tidings.servicebus;

import com.azure.core.exception.ResourceNotFoundException;
import com.azure.messaging.servicebus.ServiceBusReceiverAsyncClient;
import com.azure.messaging.servicebus.ServiceBusSessionReceiverAsyncClient;
import com.azure.messaging.servicebus.administration.ServiceBusAdministrationClient;
import com.azure.messaging.servicebus.administration.models.SubscriptionProperties;
import io.tidings.Address;
import io.tidings.ConfigurationException;
import io.tidings.DestinationDeclaration;
import io.tidings.DestinationNotFoundException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import reactor.core.publisher.Mono;

/** Checks entities, through the management API where it can and over AMQP where it cannot. */
final class Topology {
    private final ServiceBusSettings settings;
    private final Names names;
    private final Connection connection;
    private final Management management;
    /** What was last seen of each address; empty where management was unavailable. */
    private final Map<Address, Optional<Shape>> shapes = new ConcurrentHashMap<>();

    Topology(ServiceBusSettings settings, Names names, Connection connection, Management management) {
        this.settings = settings;
        this.names = names;
        this.connection = connection;
        this.management = management;
    }

    List<String> validate(List<DestinationDeclaration> declarations) {
        declarations.forEach(names::remember);
        return management.call(
                admin -> declarations.stream()
                        .flatMap(declared -> problems(admin, declared).stream())
                        .toList(),
                unavailable -> probe(declarations));
    }

    /** What can be found wrong without the management API: a missing entity, or one that lacks sessions. */
    List<String> probe(List<DestinationDeclaration> declarations) {
        List<String> problems = new ArrayList<>();
        for (DestinationDeclaration declared : declarations) {
            Address address = declared.address();
            try {
                if (address instanceof Address.Subscription
                        || (address instanceof Address.Queue && declared.maxDeliveries() > 0)) {
                    problems.addAll(probeSource(declared).conflicts(declared, names.entity(address)));
                } else {
                    // A sender may lack the right to listen.
                    connection.call(
                            address,
                            () -> connection.limit(
                                    connection.sender(names.target(address)).createMessageBatch()));
                }
            } catch (DestinationNotFoundException e) {
                problems.add(missing(address));
            }
        }
        return problems;
    }

    /** Finds out how a source is made, and refuses one that cannot be consumed as declared. */
    Shape consumable(DestinationDeclaration declared) {
        names.remember(declared);
        Address address = declared.address();
        Shape shape = management.call(
                admin -> {
                    Shape found = describe(admin, address).orElseThrow(() -> new DestinationNotFoundException(address));
                    refuse(forwardingProblem(admin, address).stream().toList());
                    return found;
                },
                unavailable -> probeSource(declared));
        refuse(shape.conflicts(declared, names.entity(address)));
        return shape;
    }

    /** How a destination is made, if the management API tells. It is asked once. */
    Optional<Shape> shape(Address address) {
        Optional<Shape> known = shapes.get(address);
        return known != null
                ? known
                : management.call(
                        admin -> Optional.of(
                                describe(admin, address).orElseThrow(() -> new DestinationNotFoundException(address))),
                        unavailable -> shapes.computeIfAbsent(address, unknown -> Optional.empty()));
    }

    void forget(Address address) {
        shapes.remove(address);
    }

    Duration lockDuration(Address.Source source) {
        return shapes.getOrDefault(source, Optional.empty())
                .map(Shape::lockDuration)
                .orElse(settings.lockDuration());
    }

    /** Describes the entity that holds an address's messages, unless it or the subscription that feeds it is missing. */
    Optional<Shape> describe(ServiceBusAdministrationClient admin, Address address) {
        Entity entity = names.entity(address);
        Optional<Shape> shape;
        // Asking first keeps the SDK from logging a missing entity as an error.
        if (address instanceof Address.Topic) {
            shape = find(() -> admin.getTopicExists(entity.name()) ? admin.getTopic(entity.name()) : null)
                    .map(Shape::of);
        } else if (entity.subscription() != null) {
            shape = subscription(admin, entity).map(Shape::of);
        } else {
            shape = find(() -> admin.getQueueExists(entity.name()) ? admin.getQueue(entity.name()) : null)
                    .map(Shape::of);
        }
        shapes.compute(address, (key, old) -> shape.isPresent() ? shape : null);
        return shape;
    }

    static Optional<SubscriptionProperties> subscription(ServiceBusAdministrationClient admin, Entity entity) {
        return find(() -> admin.getSubscription(entity.name(), entity.subscription()));
    }

    /** For a missing entity the SDK throws, or returns null. */
    static <T> Optional<T> find(Supplier<T> request) {
        try {
            return Optional.ofNullable(request.get());
        } catch (ResourceNotFoundException e) {
            return Optional.empty();
        }
    }

    private List<String> problems(ServiceBusAdministrationClient admin, DestinationDeclaration declared) {
        Address address = declared.address();
        try {
            Shape shape = describe(admin, address).orElseThrow(() -> new DestinationNotFoundException(address));
            return Stream.concat(
                            shape.conflicts(declared, names.entity(address)).stream(),
                            forwardingProblem(admin, address).stream())
                    .toList();
        } catch (DestinationNotFoundException e) {
            return List.of(missing(address));
        }
    }

    private Optional<String> forwardingProblem(ServiceBusAdministrationClient admin, Address address) {
        if (!(address instanceof Address.Subscription subscription) || names.isTemporary(address)) {
            return Optional.empty();
        }
        Entity entity = names.subscription(subscription);
        String forwardTo = subscription(admin, entity)
                .orElseThrow(() -> new DestinationNotFoundException(address))
                .getForwardTo();
        String queue = names.target(address);
        return forwardTo != null && ("/" + forwardTo).toLowerCase(Locale.ROOT).endsWith("/" + queue)
                ? Optional.empty()
                : Optional.of("The %s (Service Bus entity '%s') must forward to the queue '%s'. Set its ForwardTo."
                        .formatted(address, entity, queue));
    }

    /** Takes on trust what AMQP does not show. Only an entity with sessions lets one be accepted. */
    private Shape probeSource(DestinationDeclaration declared) {
        Address address = declared.address();
        if (address instanceof Address.Subscription subscription) {
            connection.call(
                    address,
                    () -> connection.peek(names.subscription(subscription).deadLetters(), 0, 1));
        }
        Mono<Boolean> accept = Mono.using(
                () -> connection.sessions(names.entity(address)),
                sessions -> connection
                        .limit(sessions.acceptSession(UUID.randomUUID().toString()))
                        .publishOn(SdkThreads.BLOCKING)
                        .doOnNext(ServiceBusReceiverAsyncClient::close)
                        .hasElement(),
                ServiceBusSessionReceiverAsyncClient::close);
        boolean sessions = connection
                .call(address, () -> accept.onErrorReturn(Failures::isNotAllowed, false))
                .orElseThrow();
        return new Shape(
                sessions, Integer.MAX_VALUE, settings.lockDuration(), settings.deduplicationWindow(), false, null);
    }

    private String missing(Address address) {
        String needed = address instanceof Address.Subscription subscription && !names.isTemporary(address)
                ? "'%s', forwarding to the queue '%s'"
                        .formatted(names.subscription(subscription), names.target(address))
                : "'" + names.entity(address) + "'";
        return "The %s does not exist: create the Service Bus entity %s.".formatted(address, needed);
    }

    private static void refuse(List<String> problems) {
        if (!problems.isEmpty()) {
            throw new ConfigurationException(String.join(" ", problems));
        }
    }
}

package io.tidings;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The CDI event, fired once at deployment, on which an application writes its routing and retry in code. Where the
 * configuration sets the same thing, the configuration wins.
 *
 * <pre>{@code
 * void configure(@Observes MessagingSetup setup) {
 *     setup.mapTopic("order-events", OrderEvent.class).retry(policy -> policy.withMaxAttempts(5));
 * }
 * }</pre>
 */
public final class MessagingSetup {
    private final Map<Class<?>, Address.Queue> queueRoutes = new LinkedHashMap<>();
    private final Map<Class<?>, Address.Topic> topicRoutes = new LinkedHashMap<>();
    private final Set<Class<?>> types = new LinkedHashSet<>();
    private final List<DestinationDeclaration> declarations = new ArrayList<>();
    private @Nullable String defaultQueue;
    private @Nullable String defaultTopic;
    private @Nullable String service;
    private @Nullable Function<Class<?>, String> convention;
    private RetryPolicy retry = RetryPolicy.defaults();

    /** Routes what is enqueued of these types, and of their subtypes, to a queue. */
    public MessagingSetup mapQueue(String queue, Class<?>... messageTypes) {
        return map(queueRoutes, new Address.Queue(queue), messageTypes);
    }

    /** Routes what is published of these types, and of their subtypes, to a topic. */
    public MessagingSetup mapTopic(String topic, Class<?>... messageTypes) {
        return map(topicRoutes, new Address.Topic(topic), messageTypes);
    }

    /** Sets the queue of every type that has no route. */
    public MessagingSetup defaultQueue(String queue) {
        defaultQueue = Limits.checkName("default queue", queue);
        return this;
    }

    /** Sets the topic of every type that has no route. */
    public MessagingSetup defaultTopic(String topic) {
        defaultTopic = Limits.checkName("default topic", topic);
        return this;
    }

    /** Replaces the way a type with no route and no default gets the name of its queue and topic. */
    public MessagingSetup convention(Function<Class<?>, String> destinationName) {
        convention = requireNonNull(destinationName, "destinationName");
        return this;
    }

    /** Sets the subscription identity, as {@code tidings.service} does. */
    public MessagingSetup service(String name) {
        service = Limits.checkName("service name", name);
        return this;
    }

    /** Makes types readable that no handler, route or sealed interface names, such as subtypes with a {@link MessageType}. */
    public MessagingSetup register(Class<?>... messageTypes) {
        types.addAll(List.of(messageTypes));
        return this;
    }

    /** Adds a destination to the topology, or says how one that a route or handler declares is to be made. */
    public MessagingSetup declare(DestinationDeclaration declaration) {
        declarations.add(requireNonNull(declaration, "declaration"));
        return this;
    }

    /** Changes the retry policy. */
    public MessagingSetup retry(UnaryOperator<RetryPolicy> change) {
        retry = requireNonNull(change.apply(retry), "retry policy");
        return this;
    }

    public Map<Class<?>, Address.Queue> queueRoutes() {
        return Collections.unmodifiableMap(queueRoutes);
    }

    public Map<Class<?>, Address.Topic> topicRoutes() {
        return Collections.unmodifiableMap(topicRoutes);
    }

    public Optional<String> defaultQueue() {
        return Optional.ofNullable(defaultQueue);
    }

    public Optional<String> defaultTopic() {
        return Optional.ofNullable(defaultTopic);
    }

    public Optional<Function<Class<?>, String>> convention() {
        return Optional.ofNullable(convention);
    }

    public Optional<String> service() {
        return Optional.ofNullable(service);
    }

    public Set<Class<?>> registeredTypes() {
        return Collections.unmodifiableSet(types);
    }

    public List<DestinationDeclaration> declarations() {
        return Collections.unmodifiableList(declarations);
    }

    public RetryPolicy retry() {
        return retry;
    }

    private <A extends Address> MessagingSetup map(Map<Class<?>, A> routes, A destination, Class<?>... messageTypes) {
        if (messageTypes.length == 0) {
            throw new IllegalArgumentException("The route to " + destination + " names no message type.");
        }
        for (Class<?> type : messageTypes) {
            A earlier = routes.putIfAbsent(type, destination);
            if (earlier != null && !earlier.equals(destination)) {
                throw new IllegalArgumentException(
                        type.getName() + " is routed to both " + earlier + " and " + destination + ". Keep one route.");
            }
        }
        return this;
    }
}

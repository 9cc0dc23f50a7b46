package io.tidings.core.routing;

import io.tidings.Address;
import io.tidings.DestinationDeclaration;
import io.tidings.IMessageTopology;
import io.tidings.MessagingSetup;
import io.tidings.TransportUnavailableException;
import io.tidings.core.connection.Connection;
import io.tidings.spi.Settings;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The destinations that routes and handlers declare, and how any destination is to be made. */
public final class Topology implements IMessageTopology {
    private final Settings settings;
    private final Router router;
    private final MessageTypes types;
    private final Connection connection;
    private final Map<Address, DestinationDeclaration> inCode = new LinkedHashMap<>();
    private final Map<Address, DestinationDeclaration> declared = Collections.synchronizedMap(new LinkedHashMap<>());
    private final Set<Address> ordered = ConcurrentHashMap.newKeySet();

    public Topology(Settings settings, MessagingSetup setup, Router router, MessageTypes types, Connection connection) {
        this.settings = settings;
        this.router = router;
        this.types = types;
        this.connection = connection;
        setup.declarations().forEach(declaration -> inCode.put(declaration.address(), declaration));
    }

    /** Declares what the routes name. Run when all handled types are registered, it also finds the routes that tie. */
    public void declareRoutes() {
        Set<Address> named = new LinkedHashSet<>(inCode.keySet());
        named.addAll(router.queues().declared());
        named.addAll(router.topics().declared());
        for (Class<?> type : types.all()) {
            if (TypeHierarchy.isConcrete(type)) {
                router.queues().explicit(type).ifPresent(named::add);
                router.topics().explicit(type).ifPresent(named::add);
            }
        }
        named.forEach(address -> declare(describe(address)));
    }

    /** Adds a destination, or replaces its declaration with one that knows its consumers. */
    public void declare(DestinationDeclaration declaration) {
        if (declaration.address() instanceof Address.Subscription subscription
                && !declared.containsKey(subscription.topic())) {
            declare(describe(subscription.topic()));
        }
        declared.put(declaration.address(), declaration);
        connection.destinations().keep(declaration);
    }

    public boolean isDeclared(Address address) {
        return declared.containsKey(address);
    }

    /** Notes that a type is sent to or handled on a destination, which makes it ordered if the type has a key. */
    public void carries(Address address, Class<?> type) {
        if (types.isKeyed(type)) {
            carriesKeys(address);
        }
    }

    /** Notes that a destination gets messages with keys, and so is ordered. */
    public void carriesKeys(Address address) {
        ordered.add(address);
    }

    /** Says how a destination is to be made, whether or not it is declared. */
    public DestinationDeclaration describe(Address address) {
        DestinationDeclaration known = declared.get(address);
        return (known != null ? known : inCode.getOrDefault(address, DestinationDeclaration.of(address)))
                .withOrdered(isOrdered(address));
    }

    public boolean isOrdered(Address address) {
        if (!ordered.contains(address) && needsOrder(address)) {
            ordered.add(address);
        }
        return ordered.contains(address);
    }

    /** What the deployment declared, and the durable sources of the consumers that were started in code and still run. */
    @Override
    public List<DestinationDeclaration> declarations() {
        Map<Address, DestinationDeclaration> all = new LinkedHashMap<>();
        declared.forEach(all::put);
        for (DestinationDeclaration used : connection.destinations().kept()) {
            if (!used.temporary()) {
                if (used.address() instanceof Address.Subscription subscription) {
                    all.computeIfAbsent(subscription.topic(), this::describe);
                }
                all.put(used.address(), used);
            }
        }
        return List.copyOf(all.values());
    }

    @Override
    public void ensure() {
        withoutValidation(() -> connection.destinations().ensure(declarations()));
    }

    @Override
    public void validate() {
        withoutValidation(() -> connection.destinations().validate(declarations()));
    }

    /** An ordinary connect would first apply {@code tidings.topology}, and so create, or fail on, what is missing. */
    private void withoutValidation(Runnable operation) {
        if (connection.connector().isStopped()) {
            throw new TransportUnavailableException(
                    String.valueOf(connection.connector().problem()));
        }
        connection.outsideTransaction(() -> {
            if (!connection.connector().isConnected()) {
                connection.transport().connect();
            }
            operation.run();
            return true;
        });
    }

    private boolean needsOrder(Address address) {
        DestinationDeclaration stated = inCode.get(address);
        return settings.flag("destination." + address.name() + ".ordered").orElse(false)
                || (stated != null && stated.ordered())
                || (address instanceof Address.Subscription subscription && isOrdered(subscription.topic()))
                || types.all().stream()
                        .anyMatch(type -> types.describe(type).keys().exists()
                                && router.destinationsOf(type).contains(address));
    }
}

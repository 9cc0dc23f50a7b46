package io.tidings.core.send;

import io.tidings.Address;
import io.tidings.DestinationNotFoundException;
import io.tidings.core.connection.Connection;
import io.tidings.core.connection.Destinations;
import io.tidings.core.host.Environment;
import io.tidings.core.host.TopologyMode;
import io.tidings.core.routing.Topology;
import io.tidings.spi.ISupportsDeduplication;
import io.tidings.spi.ISupportsDelayedDelivery;
import io.tidings.spi.OutgoingMessage;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/** Stores messages on the transport itself, creating their destination first where that is allowed. */
public final class DirectPath {
    private final Connection connection;
    private final Topology topology;
    private final boolean createsTopology;

    public DirectPath(Environment environment, Connection connection, Topology topology) {
        this.connection = connection;
        this.topology = topology;
        this.createsTopology = environment.topologyMode() == TopologyMode.ENSURE;
    }

    /** Sends now, outside any transaction. */
    public void send(Address destination, List<OutgoingMessage> messages) {
        to(destination, () -> {
            connection.transport().send(destination, messages);
            return true;
        });
    }

    /** Whether the transport can honour a message's delay and deduplication id by itself. */
    boolean honours(Address destination, OutgoingMessage message) {
        return delays(destination, message.delay()) && (message.deduplicationId() == null || deduplicates(destination));
    }

    boolean delays(Address destination, Duration delay) {
        return delay.isZero()
                || (connection.transport() instanceof ISupportsDelayedDelivery delaying
                        && delay.compareTo(delaying.maxDeliveryDelay(destination)) <= 0);
    }

    boolean deduplicates(Address destination) {
        return connection.transport() instanceof ISupportsDeduplication deduplication
                && deduplication.deduplicates(destination);
    }

    Topology topology() {
        return topology;
    }

    Connection connection() {
        return connection;
    }

    /** Runs an operation that stores something at a destination. */
    <T> T to(Address destination, Supplier<T> operation) {
        Destinations destinations = connection.destinations();
        Supplier<T> prepared = () -> {
            if (!destinations.isInPlace(destination)) {
                destinations.prepare(topology.describe(destination));
            }
            return operation.get();
        };
        try {
            return connection.call(prepared);
        } catch (DestinationNotFoundException e) {
            if (!createsTopology) {
                throw e;
            }
            // It was deleted. A topic that comes back needs this application's subscriptions again too.
            connection.run(destinations::restore);
            return connection.call(prepared);
        }
    }
}

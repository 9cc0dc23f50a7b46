package io.tidings.core.connection;

import io.tidings.Address;
import io.tidings.MessagingException;
import io.tidings.TransportUnavailableException;
import io.tidings.core.host.Deadline;
import io.tidings.core.host.Environment;
import io.tidings.core.host.TopologyMode;
import io.tidings.spi.IMessageTransport;
import io.tidings.spi.ISupportsProvisioning;
import io.tidings.spi.ISupportsTransactions;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A transport, and the way to call it: through outages, and inside or outside the caller's transaction. */
public final class Connection implements AutoCloseable {
    private static final Logger LOG = System.getLogger(Connection.class.getName());

    private final String name;
    private final IMessageTransport transport;
    private final Destinations destinations;
    private final Environment environment;
    private final Connector connector;

    /** @param check runs after each connect, and throws if the transport must not be used */
    Connection(
            String name,
            IMessageTransport transport,
            Destinations destinations,
            Environment environment,
            Consumer<IMessageTransport> check) {
        this.name = name;
        this.transport = transport;
        this.destinations = destinations;
        this.environment = environment;
        this.connector = new Connector(name, () -> connect(check), environment);
    }

    private Connection(Connection shared, IMessageTransport view) {
        this.name = shared.name;
        this.transport = view;
        this.destinations = new Destinations(view, TopologyMode.NONE);
        this.environment = shared.environment;
        this.connector = shared.connector;
    }

    /** The way to call something that lives in this transport, and so is connected, lost and closed with it. */
    public Connection view(IMessageTransport view) {
        return new Connection(this, view);
    }

    /** Such as "kafka transport". */
    public String name() {
        return name;
    }

    public IMessageTransport transport() {
        return transport;
    }

    public Destinations destinations() {
        return destinations;
    }

    public Connector connector() {
        return connector;
    }

    public boolean joinsTransactions() {
        return transport instanceof ISupportsTransactions;
    }

    public <C> Optional<C> capability(Class<C> type) {
        return type.isInstance(transport) ? Optional.of(type.cast(transport)) : Optional.empty();
    }

    /** Returns a capability, or throws as {@link #unsupported} says. */
    public <C> C require(Class<C> type, String feature) {
        return capability(type).orElseThrow(() -> unsupported(feature, ""));
    }

    /** Makes the error that names both this transport and what it cannot do. */
    public UnsupportedOperationException unsupported(String feature, String remedy) {
        return new UnsupportedOperationException(
                ("The " + name + " does not support " + feature + ". " + remedy).strip());
    }

    /** Calls the transport outside any transaction. Through an outage, it waits and repeats the call for a bounded time. */
    public <T> T call(Supplier<T> operation) {
        Deadline deadline = Deadline.after(environment.waitTimeout());
        while (true) {
            connector.awaitConnected(deadline);
            try {
                return outsideTransaction(operation);
            } catch (TransportUnavailableException e) {
                connector.lost(e);
            }
        }
    }

    public void run(Runnable operation) {
        call(() -> {
            operation.run();
            return true;
        });
    }

    /**
     * Calls the transport inside the caller's transaction if {@code joined}. A failure spoils that transaction, so
     * nothing is repeated. Once there has been a connect it waits for no other, which could need a pooled connection
     * that the waiters hold.
     */
    public <T> T call(boolean joined, Supplier<T> operation) {
        if (!joined) {
            return call(operation);
        }
        if (!connector.isUsable()) {
            connector.awaitConnected(Deadline.after(environment.waitTimeout()));
        }
        return operation.get();
    }

    /** Deletes a temporary subscription now, if that is easy. Otherwise it goes away by itself. */
    public void discard(Address.Source temporary) {
        destinations.withdraw(temporary);
        if (connector.isConnected() && transport instanceof ISupportsProvisioning provisioning) {
            try {
                outsideTransaction(() -> {
                    provisioning.delete(temporary);
                    return true;
                });
            } catch (MessagingException e) {
                LOG.log(Level.DEBUG, "The " + temporary + " is left to expire.", e);
            }
        }
    }

    /** Calls the transport once, outside any transaction, whether or not it is thought to be connected. */
    public <T> T outsideTransaction(Supplier<T> operation) {
        return joinsTransactions() ? environment.transactions().outside(operation) : operation.get();
    }

    @Override
    public void close() {
        connector.stop();
        transport.close();
    }

    private void connect(Consumer<IMessageTransport> check) {
        try {
            outsideTransaction(() -> {
                transport.connect();
                check.accept(transport);
                destinations.restore();
                return true;
            });
        } finally {
            if (connector.isStopped()) {
                transport.close(); // this attempt may have opened something after close()
            }
        }
    }
}

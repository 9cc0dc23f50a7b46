package io.tidings.spi;

import io.tidings.Address;
import io.tidings.ConfigurationException;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ThreadFactory;
import java.util.function.Supplier;

/** What a transport gets from the application that it runs in. */
public interface ITransportContext {
    Settings settings();

    /** The application's {@code tidings.service}, if it has one. */
    Optional<String> service();

    /** Whether missing destinations may be created, that is, {@code tidings.topology} is {@code ensure}. */
    boolean createsTopology();

    /** How long a deduplication id is remembered. */
    Duration deduplicationWindow();

    /** How long a call may wait for a broker that is unreachable, blocked or full before it throws. */
    Duration waitTimeout();

    /** Makes threads that the container knows. The transport ends them in {@code close}, and never waits for one to start. */
    ThreadFactory threads();

    /** The application's clock, which a test may move. Where the broker or database has a clock, that one decides. */
    Clock clock();

    /** The calling thread's transaction, if one is active. */
    Optional<ITransaction> transaction();

    /**
     * Runs work that borrows pooled connections outside a transaction, and sees to it that those it closed are back in
     * the pool afterwards. Some servers would otherwise reserve them for the thread.
     */
    default <T> T releasingConnections(Supplier<T> work) {
        return work.get();
    }

    /**
     * Finds a resource by JNDI name, or else as a bean with that name.
     *
     * @throws ConfigurationException if there is none
     */
    <T> T lookup(String name, Class<T> type);

    /** The application's bean of a type, if it has one. */
    <T> Optional<T> bean(Class<T> type);

    /** The application's class loader. */
    ClassLoader classLoader();

    /** Reports that messages were published to a topic with no subscription. */
    void discarded(Address.Topic topic, int count);
}

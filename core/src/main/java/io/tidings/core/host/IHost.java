package io.tidings.core.host;

import io.tidings.ConfigurationException;
import io.tidings.spi.IMessageSerializer;
import io.tidings.spi.ITransportContext;
import io.tidings.spi.Settings;
import java.time.Clock;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadFactory;
import java.util.function.Supplier;

/** The container around the core. The defaults describe plain Java, with no transactions and no beans. */
public interface IHost {
    Settings settings();

    default ClassLoader classLoader() {
        return getClass().getClassLoader();
    }

    /** Makes the threads for receive loops and handlers. Not asked before the first thread is needed. */
    default ThreadFactory threads() {
        return Thread::new;
    }

    /** Where handlers run instead of on {@link #threads()}. Not asked before handlers start. */
    default Optional<Executor> handlerExecutor() {
        return Optional.empty();
    }

    default Clock clock() {
        return Clock.systemUTC();
    }

    default ITransactionControl transactions() {
        return ITransactionControl.NONE;
    }

    default IMessageObserver observer() {
        return IMessageObserver.NONE;
    }

    /** Runs one attempt, its transaction included, in a fresh request scope. */
    default void inRequestScope(IWork attempt) throws Exception {
        attempt.run();
    }

    /** See {@link io.tidings.spi.ITransportContext#releasingConnections}. */
    default <T> T releasingConnections(Supplier<T> work) {
        return work.get();
    }

    /** See {@link ITransportContext#lookup}. */
    default <T> T lookup(String name, Class<T> type) {
        throw new ConfigurationException("There is no " + type.getSimpleName() + " named '" + name + "'.");
    }

    /** See {@link ITransportContext#bean}. An {@link IMessageSerializer} is asked for when it is first needed. */
    default <T> Optional<T> bean(Class<T> type) {
        return Optional.empty();
    }
}

package io.tidings.core.jobs;

import io.tidings.ConfigurationException;
import io.tidings.core.connection.Connection;
import io.tidings.core.host.Environment;
import io.tidings.spi.IJobRuntimeStore;
import io.tidings.spi.ISupportsJobs;
import io.tidings.spi.ITransaction;
import java.util.function.Function;

/** The way to the job store: through outages, and inside or outside the caller's transaction. */
final class Store {
    private final Environment environment;
    private final Connection connection;

    /** @param connection the SQL store, or else the transport, which may keep no jobs */
    Store(Environment environment, Connection connection) {
        this.environment = environment;
        this.connection = connection;
    }

    boolean isAvailable() {
        return connection.transport() instanceof ISupportsJobs
                && (environment.service() != null || !connection.transport().isDurable());
    }

    Connection connection() {
        return connection;
    }

    /** The store itself, for callers that deal with outages and transactions. */
    IJobRuntimeStore direct() {
        if (!(connection.transport() instanceof ISupportsJobs jobs)) {
            throw new ConfigurationException(
                    "The " + connection.name()
                            + " keeps no jobs. Add io.tidings:tidings-sql, and set tidings.store.datasource to keep them in a database.");
        }
        if (connection.transport().isDurable()) {
            environment.requireService("jobs are kept for each service");
        }
        return jobs.jobStore();
    }

    <T> T call(Function<IJobRuntimeStore, T> operation) {
        return call(false, operation);
    }

    /** Calls the store in the caller's transaction, if there is one that can still commit. */
    <T> T join(Function<IJobRuntimeStore, T> operation) {
        return call(
                environment
                        .transactions()
                        .current()
                        .filter(open -> !open.isRollbackOnly())
                        .isPresent(),
                operation);
    }

    /** Whether the caller's transaction cannot commit, so that a change which belongs to it must be left undone. */
    boolean isDoomed() {
        direct();
        return environment
                .transactions()
                .current()
                .filter(ITransaction::isRollbackOnly)
                .isPresent();
    }

    private <T> T call(boolean joined, Function<IJobRuntimeStore, T> operation) {
        IJobRuntimeStore store = direct();
        return connection.call(joined, () -> operation.apply(store));
    }
}

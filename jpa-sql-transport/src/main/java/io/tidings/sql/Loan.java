package io.tidings.sql;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;

/** A pooled connection outside any transaction: in auto-commit mode, and given back as it was found. */
final class Loan implements AutoCloseable {
    private static final Logger LOG = System.getLogger(Loan.class.getName());

    private final Connection connection;
    private final boolean autoCommit;
    private final int networkTimeout;

    /** The timeout, zero for none, bounds each wait for an answer, as a connection can die without a word. */
    Loan(Connection connection, Duration timeout) throws SQLException {
        this.connection = connection;
        try {
            autoCommit = connection.getAutoCommit();
            networkTimeout = connection.getNetworkTimeout();
            if (!autoCommit) {
                connection.setAutoCommit(true);
            }
            if (networkTimeout == 0 && !timeout.isZero()) {
                connection.setNetworkTimeout(Runnable::run, (int) Math.min(Integer.MAX_VALUE, timeout.toMillis()));
            }
        } catch (SQLException | RuntimeException e) {
            connection.close();
            throw e;
        }
    }

    Connection connection() {
        return connection;
    }

    /** Never throws: by now the work has succeeded or failed, and that is what its caller must hear. */
    @Override
    public void close() {
        try (connection) {
            if (connection.getAutoCommit() != autoCommit) {
                connection.setAutoCommit(autoCommit);
            }
            if (connection.getNetworkTimeout() != networkTimeout) {
                connection.setNetworkTimeout(Runnable::run, networkTimeout);
            }
        } catch (SQLException | RuntimeException e) {
            LOG.log(Level.DEBUG, "A broken connection went back to the pool.", e);
        }
    }
}

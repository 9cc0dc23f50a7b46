package io.tidings.sql;

import static java.util.Objects.requireNonNullElse;

import io.tidings.MessagingException;
import io.tidings.TransportUnavailableException;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTransientConnectionException;
import org.jspecify.annotations.Nullable;

/** What a database error means for the operation that met it. */
enum Fault {
    /** The connection is gone, and with it the answer to whatever was in flight. */
    DISCONNECTED,
    /** A table or function is missing. */
    NO_SCHEMA,
    DUPLICATE,
    LOCK_TIMEOUT,
    /** The database chose this transaction to give way to another. */
    CONFLICT,
    OTHER;

    static Fault of(Throwable failure) {
        SQLException cause = sqlCause(failure);
        if (cause == null) {
            return OTHER;
        }
        String state = requireNonNullElse(cause.getSQLState(), "");
        if (state.startsWith("08")
                || state.startsWith("57P")
                || cause instanceof SQLNonTransientConnectionException
                || cause instanceof SQLTransientConnectionException
                || cause instanceof SQLRecoverableException) {
            return DISCONNECTED;
        }
        return switch (state) {
            case "42P01", "42883", "42S02", "42S04", "S0002" -> NO_SCHEMA;
            case "23505" -> DUPLICATE;
            case "23000" -> cause.getErrorCode() == 2601 || cause.getErrorCode() == 2627 ? DUPLICATE : OTHER;
            case "HYT00", "90131" -> LOCK_TIMEOUT;
            case "40001", "40P01" -> CONFLICT;
            case "25006" ->
                DISCONNECTED; // after a failover, the pool may still hold connections to what is now a standby
            default -> OTHER;
        };
    }

    /** Whether the same work may succeed in a new transaction. */
    boolean isRace() {
        return this == DUPLICATE || this == LOCK_TIMEOUT || this == CONFLICT;
    }

    /** Whether the database answered a {@link Database#store} with an error, so that nothing was stored. */
    static boolean isRefusal(RuntimeException failure) {
        return failure instanceof MessagingException
                && !(failure instanceof TransportUnavailableException)
                && of(failure) != DISCONNECTED;
    }

    /** The database's own first line. The later ones can quote a row. */
    static String summary(Throwable failure) {
        Throwable cause = requireNonNullElse(sqlCause(failure), failure);
        return String.valueOf(cause.getMessage()).lines().findFirst().orElse("");
    }

    private static @Nullable SQLException sqlCause(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof SQLException found) {
                return found.getSQLState() == null && found.getCause() instanceof SQLException inner ? inner : found;
            }
        }
        return null;
    }
}

package io.tidings.sql;

import io.tidings.ConfigurationException;
import io.tidings.MessagingException;
import io.tidings.TransportUnavailableException;
import io.tidings.spi.ITransportContext;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.PersistenceException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Runs work on the application's datasource: in the calling thread's transaction if it has one, on that transaction's
 * connection, and otherwise in a transaction of its own that is repeated if it loses a race.
 */
final class Database implements AutoCloseable {
    private static final Logger LOG = System.getLogger(Database.class.getName());
    private static final int MAX_TRIES = 12;
    private static final Pattern IN_MEMORY = Pattern.compile("jdbc:h2:(.*/)?(mem|(nioMem|mem)(FS|LZF)):");

    private final ITransportContext context;
    private final SqlSettings settings;
    private final Duration answerTimeout;
    private final AtomicReference<@Nullable EntityManagerFactory> entities = new AtomicReference<>();

    private volatile @Nullable DataSource dataSource;
    private volatile @Nullable Product product;
    private volatile boolean provedToJoin;
    private volatile boolean inMemory;

    Database(ITransportContext context, SqlSettings settings) {
        this.context = context;
        this.settings = settings;
        this.answerTimeout = Collections.max(List.of(context.waitTimeout(), Duration.ofSeconds(30)));
    }

    /** Proves that the database answers and has the schema, which it creates if it may. */
    synchronized void connect() {
        if (dataSource == null) {
            dataSource = context.lookup(settings.dataSource(), DataSource.class);
        }
        product = context.releasingConnections(this::startEntities);
        new Schema(this, settings).ensure();
    }

    private Product startEntities() {
        try (Loan loan = borrow()) {
            Product found = Product.of(loan.connection());
            inMemory = IN_MEMORY
                    .matcher(String.valueOf(loan.connection().getMetaData().getURL()))
                    .lookingAt();
            if (entities.get() == null) {
                LentDataSource.lend(loan.connection());
                entities.set(Entities.start(context, LentDataSource.create()));
            }
            return found;
        } catch (SQLException | PersistenceException e) {
            throw unavailable(e);
        } finally {
            LentDataSource.takeBack();
        }
    }

    /** Known only once connected. */
    boolean isInMemory() {
        return inMemory;
    }

    Product product() {
        return connected(product);
    }

    /**
     * Runs work that may be repeated even if it took effect.
     *
     * @throws TransportUnavailableException if the connection failed
     */
    <T> T run(IWork<T> work) {
        return execute(work, true, answerTimeout);
    }

    /** Like {@link #run}, for work that may keep the database busy for minutes. */
    <T> T runAtLength(IWork<T> work) {
        return execute(work, true, Duration.ZERO);
    }

    /**
     * Runs work that must not take effect twice.
     *
     * @throws TransportUnavailableException if the connection failed, and certainly nothing was stored
     */
    <T> T store(IWork<T> work) {
        return execute(work, false, answerTimeout);
    }

    /** Runs an action once the work so far is committed: now, or after the application's transaction. */
    void afterCommit(Runnable action) {
        context.transaction().ifPresentOrElse(transaction -> transaction.afterCommit(action), action);
    }

    /** A connection to keep, for a thread that has no transaction. */
    Loan borrow() throws SQLException {
        return new Loan(connected(dataSource).getConnection(), answerTimeout);
    }

    @Override
    public void close() {
        EntityManagerFactory open = entities.getAndSet(null);
        if (open != null) {
            open.close();
        }
    }

    private <T> T execute(IWork<T> work, boolean repeatable, Duration timeout) {
        if (context.transaction().isPresent()) {
            proveJoining();
            return join(work);
        }
        return context.releasingConnections(() -> inOwnTransaction(work, repeatable, timeout));
    }

    private <T> T inOwnTransaction(IWork<T> work, boolean repeatable, Duration timeout) {
        for (int tries = 1; ; tries++) {
            Session session = null;
            try (Loan loan = new Loan(connected(dataSource).getConnection(), timeout)) {
                session = open(loan.connection(), false);
                return finish(session, work);
            } catch (SQLException | PersistenceException e) {
                Fault fault = Fault.of(e);
                boolean nothingStored = session == null || session.isUncommitted();
                if (session == null
                        || fault == Fault.NO_SCHEMA
                        || (fault == Fault.DISCONNECTED && (repeatable || nothingStored))) {
                    throw unavailable(e);
                }
                if (!fault.isRace() || tries == MAX_TRIES) {
                    throw failed(e);
                }
                LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(100_000L << tries));
            }
        }
    }

    private <T> T join(IWork<T> work) {
        try (Connection connection = connected(dataSource).getConnection()) {
            return finish(open(connection, true), work);
        } catch (SQLException | PersistenceException e) {
            throw failed(e);
        }
    }

    /**
     * A datasource that ignores JTA would commit a send early, or roll it back when its connection is closed, and say
     * nothing. Asking for the auto-commit mode does not reveal that on every server; asking the database does.
     */
    private void proveJoining() {
        if (provedToJoin) {
            return;
        }
        IWork<String> transactionId = session ->
                session.query(product().transactionId, row -> row.getString(1)).get(0);
        String first = join(session -> {
            // H2 gives a transaction an id only once it has written. This row has expired already.
            session.update(
                    Deduplications.INSERT, Fingerprints.text(UUID.randomUUID().toString()), 0L);
            return transactionId.run(session);
        });
        if (first == null || !first.equals(join(transactionId))) {
            throw new ConfigurationException("The datasource '" + settings.dataSource() + "' does not take part in the"
                    + " current transaction. Use a JTA datasource, or send with SendOptions.withOutsideTransaction.");
        }
        provedToJoin = true;
    }

    private Session open(Connection connection, boolean joined) {
        return new Session(connection, product(), joined, () -> {
            LentDataSource.lend(connection);
            return connected(entities.get()).createEntityManager();
        });
    }

    private <T> T finish(Session session, IWork<T> work) throws SQLException {
        try {
            T result = work.run(session);
            session.commit();
            return result;
        } finally {
            try {
                session.end();
            } catch (SQLException | RuntimeException e) {
                LOG.log(Level.DEBUG, "A rollback failed, so the database ends the transaction.", e);
            }
            LentDataSource.takeBack();
        }
    }

    private <T> T connected(@Nullable T part) {
        if (part == null) {
            throw new TransportUnavailableException(
                    "The SQL transport is not connected to '" + settings.dataSource() + "'.");
        }
        return part;
    }

    private TransportUnavailableException unavailable(Exception cause) {
        return new TransportUnavailableException(
                "The database behind '" + settings.dataSource() + "' is unavailable: " + Fault.summary(cause), cause);
    }

    private MessagingException failed(Exception cause) {
        String what = Fault.of(cause) == Fault.DISCONNECTED
                ? "The connection to '%s' was lost before the outcome was known: %s"
                : "A statement failed on '%s': %s";
        return new MessagingException(what.formatted(settings.dataSource(), Fault.summary(cause)), cause);
    }
}

package io.tidings.core.send;

import static java.util.Objects.requireNonNull;

import io.tidings.Address;
import io.tidings.SendOptions;
import io.tidings.core.connection.Connection;
import io.tidings.core.host.Environment;
import io.tidings.core.host.TransactionMode;
import io.tidings.spi.ISupportsScheduling;
import io.tidings.spi.ITransaction;
import io.tidings.spi.OutgoingMessage;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Chooses how messages reach their destination, given the caller's transaction and what the transport can do. */
public final class Paths {
    private static final Logger LOG = System.getLogger(Paths.class.getName());
    private static final String ADD_A_STORE = "Set tidings.store.datasource, and the SQL store does it instead.";

    enum Path {
        /** To the transport, now. */
        DIRECT,
        /** To the transport, which joins the transaction. */
        JOINED,
        /** To the transport, once the transaction has committed. */
        AFTER_COMMIT,
        /** To the outbox, now. */
        OUTBOX,
        /** To the outbox, which joins the transaction. */
        OUTBOX_JOINED
    }

    private final Environment environment;
    private final DirectPath direct;
    private final Connection connection;
    private final @Nullable Outbox outbox;
    private final DestinationCheck destinations;

    public Paths(Environment environment, DirectPath direct, @Nullable Outbox outbox) {
        this.environment = environment;
        this.direct = direct;
        this.connection = direct.connection();
        this.outbox = outbox;
        this.destinations = new DestinationCheck(environment, direct);
    }

    /** The transaction that a send with these options belongs to. */
    @Nullable
    ITransaction transactionFor(SendOptions options) {
        return options.outsideTransaction()
                ? null
                : environment.transactions().current().orElse(null);
    }

    /** Throws if there is no path that honours the message's options and the transaction. */
    Path choose(Address destination, OutgoingMessage message, @Nullable ITransaction transaction) {
        if (direct.honours(destination, message)) {
            return choose(transaction);
        }
        if (outbox == null) {
            throw connection.unsupported(
                    direct.delays(destination, message.delay())
                            ? "deduplicationId on " + destination
                            : "a delay of " + message.delay(),
                    ADD_A_STORE);
        }
        return transaction == null ? Path.OUTBOX : Path.OUTBOX_JOINED;
    }

    /** Like {@link #choose}, for a scheduled message. Its token is due now, so it cannot wait for a commit. */
    Path chooseForSchedule(Address destination, OutgoingMessage message, @Nullable ITransaction transaction) {
        Path path = choose(destination, message, transaction);
        if (path != Path.AFTER_COMMIT && connection.transport() instanceof ISupportsScheduling) {
            return path;
        }
        if (outbox == null) {
            throw connection.unsupported(
                    transaction == null ? "scheduling" : "scheduling inside a transaction", ADD_A_STORE);
        }
        destinations.require(destination);
        return transaction == null ? Path.OUTBOX : Path.OUTBOX_JOINED;
    }

    void send(Path path, Address destination, List<OutgoingMessage> messages, @Nullable ITransaction transaction) {
        if (transaction != null && transaction.isRollbackOnly()) {
            return; // they would never be delivered, and some servers give such a transaction no connection
        }
        switch (path) {
            case DIRECT -> direct.send(destination, messages);
            case JOINED ->
                connection.call(true, () -> {
                    connection.transport().send(destination, messages);
                    return true;
                });
            case AFTER_COMMIT -> {
                destinations.require(destination);
                requireNonNull(transaction).afterCommit(() -> sendOrLog(destination, messages));
            }
            case OUTBOX, OUTBOX_JOINED -> {
                destinations.require(destination);
                outbox().send(destination, messages, path == Path.OUTBOX_JOINED);
            }
        }
    }

    DirectPath direct() {
        return direct;
    }

    Outbox outbox() {
        if (outbox == null) {
            throw connection.unsupported("this token, which is from the store", "Set tidings.store.datasource again.");
        }
        return outbox;
    }

    private Path choose(@Nullable ITransaction transaction) {
        if (transaction == null) {
            return Path.DIRECT;
        }
        if (connection.joinsTransactions()) {
            return Path.JOINED;
        }
        if (environment.transactionMode() == TransactionMode.BEST_EFFORT) {
            return Path.AFTER_COMMIT;
        }
        if (outbox == null) {
            throw connection.unsupported(
                    "sending inside a transaction",
                    "Set tidings.store.datasource to send through the outbox, send with withOutsideTransaction(true), or set"
                            + " tidings.transactions=best-effort to send after the commit.");
        }
        return Path.OUTBOX_JOINED;
    }

    private void sendOrLog(Address destination, List<OutgoingMessage> messages) {
        try {
            direct.send(destination, messages);
        } catch (RuntimeException e) {
            LOG.log(
                    Level.ERROR,
                    "A transaction committed, but " + messages.size() + " message(s) to " + destination
                            + ", the first with id "
                            + messages.get(0).envelope().id()
                            + ", may not have been sent. tidings.store.datasource rules this out.",
                    e);
        }
    }
}

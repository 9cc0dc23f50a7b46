package io.tidings.core.dispatch;

import io.tidings.AckMode;
import io.tidings.ConfigurationException;
import io.tidings.MessagingException;
import io.tidings.core.connection.Connection;
import io.tidings.core.host.Environment;
import io.tidings.core.host.IWork;
import io.tidings.core.host.TransactionMode;
import io.tidings.core.loop.Lease;
import io.tidings.core.loop.Outcome;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Runs a transactional handler so that its effect and its acknowledgement, or its inbox row, commit together. */
public final class Effects {
    private final Environment environment;
    private final Connection connection;
    private final @Nullable Inbox inbox;

    public Effects(Environment environment, Connection connection, @Nullable Inbox inbox) {
        this.environment = environment;
        this.connection = connection;
        this.inbox = environment.transactionMode() == TransactionMode.ATOMIC ? inbox : null;
    }

    boolean areExactlyOnce() {
        return connection.joinsTransactions() || inbox != null;
    }

    /** Whether a transactional handler could succeed now, rather than spend an attempt on a store that is down. */
    boolean arePossible() {
        return inbox == null || inbox.isReachable();
    }

    /** Fails the deployment of a transactional handler that would not get what it asks for. */
    void check(Handler handler) {
        if (handler.options().ackMode() == AckMode.MANUAL) {
            throw new ConfigurationException(
                    handler.name()
                            + " is transactional, so its commit acknowledges the message. Remove ack = MANUAL, or the transaction.");
        }
        if (!areExactlyOnce() && environment.transactionMode() == TransactionMode.ATOMIC) {
            throw new ConfigurationException(
                    handler.name() + " is transactional, but the " + connection.name()
                            + " cannot join a transaction. Set tidings.store.datasource to have its effect happen exactly once, or"
                            + " tidings.transactions=best-effort to acknowledge after the commit, or do its work outside a transaction.");
        }
    }

    /** Returns what is still to be done about the message. Throws if the transaction rolled back for a failure. */
    Outcome run(ReceivedMessage<?> message, IWork handler) throws Exception {
        Lease lease = message.lease();
        AtomicReference<@Nullable Outcome> instead = new AtomicReference<>();
        try {
            environment.transactions().inNewTransaction(() -> {
                if (inbox != null && !inbox.record(lease.delivery())) {
                    rollBack(instead, Outcome.COMPLETE);
                }
                handler.run();
                Outcome rejection = message.rejection();
                if (rejection != null) {
                    rollBack(instead, rejection);
                }
                if (connection.joinsTransactions()
                        && !connection
                                .transport()
                                .complete(List.of(lease.delivery()))
                                .isEmpty()) {
                    rollBack(instead, Outcome.RELEASE);
                }
            });
        } catch (Exception e) {
            Outcome outcome = instead.get();
            if (outcome == null) {
                throw e;
            }
            return outcome;
        }
        return connection.joinsTransactions() ? Outcome.COMMITTED : Outcome.COMPLETE;
    }

    private static void rollBack(AtomicReference<@Nullable Outcome> instead, Outcome outcome) {
        instead.set(outcome);
        throw new MessagingException(
                "The message is a duplicate, was rejected, or is no longer held, so its transaction rolls back.");
    }
}

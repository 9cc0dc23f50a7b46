package io.tidings.cdi;

import io.tidings.spi.ITransaction;
import jakarta.transaction.Status;
import jakarta.transaction.Synchronization;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.List;

/** Runs the actions of one JTA transaction in the order in which they were added, which JTA itself does not promise. */
final class JtaTransaction implements ITransaction, Synchronization {
    private static final Logger LOG = System.getLogger(JtaTransaction.class.getName());

    private final TransactionSynchronizationRegistry registry;
    // Guarded by this: after a timeout, the transaction completes on another thread.
    private final List<Runnable> onCommit = new ArrayList<>();
    private final List<Runnable> onRollback = new ArrayList<>();
    private boolean rolledBack;

    private JtaTransaction(TransactionSynchronizationRegistry registry, boolean rolledBack) {
        this.registry = registry;
        this.rolledBack = rolledBack;
    }

    /** The calling thread's transaction, which is the same object for as long as it can commit. */
    static JtaTransaction current(TransactionSynchronizationRegistry registry, Object key) {
        if (isDoomed(registry)) {
            // It takes no more synchronizations, and needs none: its outcome is known.
            return new JtaTransaction(registry, true);
        }
        if (registry.getResource(key) instanceof JtaTransaction known) {
            return known;
        }
        JtaTransaction transaction = new JtaTransaction(registry, false);
        registry.registerInterposedSynchronization(transaction);
        registry.putResource(key, transaction);
        return transaction;
    }

    @Override
    public boolean isRollbackOnly() {
        return isDoomed(registry);
    }

    @Override
    public synchronized void afterCommit(Runnable action) {
        onCommit.add(action);
    }

    @Override
    public void afterRollback(Runnable action) {
        synchronized (this) {
            if (!rolledBack) {
                onRollback.add(action);
                return;
            }
        }
        action.run();
    }

    @Override
    public void beforeCompletion() {}

    @Override
    public void afterCompletion(int status) {
        List<Runnable> actions;
        synchronized (this) {
            rolledBack = status != Status.STATUS_COMMITTED;
            actions = List.copyOf(rolledBack ? onRollback : onCommit);
        }
        for (Runnable action : actions) {
            try {
                action.run();
            } catch (RuntimeException e) {
                LOG.log(Level.ERROR, "A step that had to follow the end of a transaction failed.", e);
            }
        }
    }

    private static boolean isDoomed(TransactionSynchronizationRegistry registry) {
        int status = registry.getTransactionStatus();
        return status == Status.STATUS_MARKED_ROLLBACK
                || status == Status.STATUS_ROLLING_BACK
                || status == Status.STATUS_ROLLEDBACK;
    }
}

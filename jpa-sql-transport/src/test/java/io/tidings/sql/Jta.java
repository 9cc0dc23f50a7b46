package io.tidings.sql;

import com.arjuna.ats.internal.jta.transaction.arjunacore.TransactionSynchronizationRegistryImple;
import io.agroal.api.AgroalDataSource;
import io.tidings.conformance.PlainContext;
import io.tidings.spi.ITransaction;
import io.tidings.spi.ITransportContext;
import io.tidings.testing.services.JtaPool;
import jakarta.transaction.Status;
import jakarta.transaction.Synchronization;
import jakarta.transaction.Transaction;
import jakarta.transaction.TransactionManager;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.util.Map;
import java.util.Optional;

/** Narayana's transactions, and Agroal's pools that enlist in them without XA. */
final class Jta {
    private static final TransactionManager MANAGER = com.arjuna.ats.jta.TransactionManager.transactionManager();
    private static final TransactionSynchronizationRegistry REGISTRY = new TransactionSynchronizationRegistryImple();

    interface IStep {
        void run() throws Exception;
    }

    /** A suspended transaction. Agroal ends one only on a thread that has resumed it. */
    record Open(Transaction transaction) {
        void commit() throws Exception {
            MANAGER.resume(transaction);
            MANAGER.commit();
        }

        void rollback() throws Exception {
            MANAGER.resume(transaction);
            MANAGER.rollback();
        }
    }

    private Jta() {}

    static AgroalDataSource pool(String url, String user, String password, int size, boolean autoCommit) {
        return JtaPool.open(url, user, password, size, autoCommit, Node.PATIENCE);
    }

    static ITransportContext context(Map<String, String> settings, Map<String, Object> resources) {
        return new PlainContext(settings, resources) {
            @Override
            public Optional<ITransaction> transaction() {
                return REGISTRY.getTransactionKey() == null ? Optional.empty() : Optional.of(new Current());
            }
        };
    }

    static void commit(IStep step) throws Exception {
        begin(step).commit();
    }

    static void rollBack(IStep step) throws Exception {
        begin(step).rollback();
    }

    /** Runs a step in a new transaction, and leaves that open and off this thread. */
    static Open begin(IStep step) throws Exception {
        MANAGER.setTransactionTimeout(600);
        MANAGER.begin();
        try {
            step.run();
            return new Open(MANAGER.suspend());
        } finally {
            if (MANAGER.getStatus() != Status.STATUS_NO_TRANSACTION) {
                MANAGER.rollback();
            }
        }
    }

    private static final class Current implements ITransaction {
        @Override
        public boolean isRollbackOnly() {
            return REGISTRY.getRollbackOnly();
        }

        @Override
        public void afterCommit(Runnable action) {
            after(Status.STATUS_COMMITTED, action);
        }

        @Override
        public void afterRollback(Runnable action) {
            after(Status.STATUS_ROLLEDBACK, action);
        }

        private static void after(int outcome, Runnable action) {
            REGISTRY.registerInterposedSynchronization(new Synchronization() {
                @Override
                public void beforeCompletion() {}

                @Override
                public void afterCompletion(int status) {
                    if (status == outcome) {
                        action.run();
                    }
                }
            });
        }
    }
}

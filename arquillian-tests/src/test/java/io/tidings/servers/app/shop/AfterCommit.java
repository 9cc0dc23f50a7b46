package io.tidings.servers.app.shop;

import jakarta.transaction.Status;
import jakarta.transaction.Synchronization;
import jakarta.transaction.TransactionSynchronizationRegistry;
import javax.naming.InitialContext;
import javax.naming.NamingException;

/** Runs an action the moment that the current transaction has committed. */
record AfterCommit(Runnable action) implements Synchronization {
    static void run(Runnable action) {
        try {
            InitialContext.<TransactionSynchronizationRegistry>doLookup("java:comp/TransactionSynchronizationRegistry")
                    .registerInterposedSynchronization(new AfterCommit(action));
        } catch (NamingException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void beforeCompletion() {}

    @Override
    public void afterCompletion(int status) {
        if (status == Status.STATUS_COMMITTED) {
            action.run();
        }
    }
}

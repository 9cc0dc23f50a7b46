package io.tidings.spi;

/** A transaction that is active on the calling thread. */
public interface ITransaction {
    /** Whether it can no longer commit. */
    boolean isRollbackOnly();

    /** Runs an action once the transaction has committed. The action must not use the database on that thread. */
    void afterCommit(Runnable action);

    /** Runs an action once the transaction has rolled back. The action must not use the database on that thread. */
    void afterRollback(Runnable action);
}

package io.tidings.core.host;

/** The values of {@code tidings.transactions}: what a transaction means on a transport that cannot join one. */
public enum TransactionMode {
    /** Sends go through the outbox and transactional handlers through the inbox. Without a store, both are refused. */
    ATOMIC,

    /** Sends and acknowledgements follow the commit, and a crash in between loses or repeats them. */
    BEST_EFFORT
}

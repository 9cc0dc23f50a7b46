package io.tidings.core.host;

import io.tidings.ConfigurationException;
import io.tidings.spi.ITransaction;
import java.util.Optional;
import java.util.function.Supplier;

/** Finds, begins and suspends the calling thread's transaction. */
public interface ITransactionControl {
    /** For a host without transactions. */
    ITransactionControl NONE = new ITransactionControl() {
        @Override
        public Optional<ITransaction> current() {
            return Optional.empty();
        }

        @Override
        public void inNewTransaction(IWork work) {
            throw new ConfigurationException("A handler is transactional, but there is no transaction manager.");
        }

        @Override
        public <T> T outside(Supplier<T> work) {
            return work.get();
        }
    };

    /** The transaction that is active or marked for rollback. One that has already completed is none. */
    Optional<ITransaction> current();

    /**
     * Returns only if the work's transaction committed. Any throw rolls it back and is thrown on, and a transaction
     * that ends in rollback for another reason throws too.
     */
    void inNewTransaction(IWork work) throws Exception;

    /** Runs work with no transaction on the thread, not even a completed one. Cheap when there is none. */
    <T> T outside(Supplier<T> work);
}

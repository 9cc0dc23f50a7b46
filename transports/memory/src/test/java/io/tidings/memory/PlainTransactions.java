package io.tidings.memory;

import io.tidings.core.host.ITransactionControl;
import io.tidings.core.host.IWork;
import io.tidings.spi.ITransaction;
import java.util.Optional;
import java.util.function.Supplier;

/** Keeps a {@link PlainTransaction} for each thread. */
final class PlainTransactions implements ITransactionControl {
    private static final ThreadLocal<ITransaction> CURRENT = new ThreadLocal<>();

    @Override
    public Optional<ITransaction> current() {
        return Optional.ofNullable(CURRENT.get());
    }

    @Override
    public void inNewTransaction(IWork work) throws Exception {
        PlainTransaction transaction = new PlainTransaction();
        CURRENT.set(transaction);
        try {
            work.run();
        } catch (Throwable failure) {
            CURRENT.remove();
            transaction.rollBack();
            throw failure;
        }
        CURRENT.remove();
        transaction.commit();
    }

    @Override
    public <T> T outside(Supplier<T> work) {
        return with(null, work);
    }

    /** Runs work in a transaction that is left open. */
    PlainTransaction begin(Runnable work) {
        PlainTransaction transaction = new PlainTransaction();
        return with(transaction, () -> {
            work.run();
            return transaction;
        });
    }

    private <T> T with(ITransaction transaction, Supplier<T> work) {
        ITransaction suspended = CURRENT.get();
        CURRENT.set(transaction);
        try {
            return work.get();
        } finally {
            CURRENT.set(suspended);
        }
    }
}

package io.tidings.sql;

import io.tidings.conformance.PlainHost;
import io.tidings.core.host.ITransactionControl;
import io.tidings.core.host.IWork;
import io.tidings.spi.ITransaction;
import io.tidings.spi.ITransportContext;
import jakarta.transaction.InvalidTransactionException;
import jakarta.transaction.SystemException;
import jakarta.transaction.Transaction;
import jakarta.transaction.TransactionManager;
import java.util.Optional;
import java.util.function.Supplier;

/** Runs the core in the transactions of {@link Jta}. */
final class JtaHost extends PlainHost implements ITransactionControl {
    private final TransactionManager manager = com.arjuna.ats.jta.TransactionManager.transactionManager();
    private final ITransportContext context;

    JtaHost(ITransportContext context) {
        super(context);
        this.context = context;
    }

    @Override
    public ITransactionControl transactions() {
        return this;
    }

    @Override
    public Optional<ITransaction> current() {
        return context.transaction();
    }

    @Override
    public void inNewTransaction(IWork work) throws Exception {
        Jta.commit(work::run);
    }

    @Override
    public <T> T outside(Supplier<T> work) {
        try {
            Transaction suspended = manager.suspend();
            try {
                return work.get();
            } finally {
                manager.resume(suspended);
            }
        } catch (SystemException | InvalidTransactionException e) {
            throw new IllegalStateException(e);
        }
    }
}

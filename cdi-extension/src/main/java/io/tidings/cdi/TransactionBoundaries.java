package io.tidings.cdi;

import io.tidings.core.host.IWork;
import jakarta.enterprise.context.Dependent;
import jakarta.transaction.Transactional;
import jakarta.transaction.Transactional.TxType;
import java.util.function.Supplier;

/** Begins and suspends transactions through the interceptors, since there is no portable way to the transaction manager. */
@Dependent
class TransactionBoundaries {
    @Transactional(TxType.REQUIRES_NEW)
    public void inNew(IWork work) throws Exception {
        work.run();
    }

    @Transactional(TxType.NOT_SUPPORTED)
    public <T> T outside(Supplier<T> work) {
        return work.get();
    }
}

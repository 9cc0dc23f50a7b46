package io.tidings.sql;

import org.eclipse.persistence.jpa.PersistenceProvider;

class H2TransactionsTest extends Transactions {
    H2TransactionsTest() {
        super(new Setup(Pools.newH2Url(), "test", "test", true, new PersistenceProvider(), "portable", 2_000));
    }
}

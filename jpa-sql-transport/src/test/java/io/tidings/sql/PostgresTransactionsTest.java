package io.tidings.sql;

import io.tidings.testing.services.Database;
import io.tidings.testing.services.Postgres;
import org.hibernate.jpa.HibernatePersistenceProvider;

/** The tuned dialect on Hibernate, on a pool whose auto-commit is off. */
class PostgresTransactionsTest extends Transactions {
    PostgresTransactionsTest() {
        super(on(Postgres.shared().createDatabase()));
    }

    private static Setup on(Database database) {
        return new Setup(
                database.url(),
                database.user(),
                database.password(),
                false,
                new HibernatePersistenceProvider(),
                "auto",
                20_000);
    }
}

package io.tidings.sql;

import io.tidings.testing.services.Postgres;
import org.eclipse.persistence.jpa.PersistenceProvider;

class PostgresJobStoreTest extends SqlJobStoreConformance {
    PostgresJobStoreTest() {
        super(Pools.config(Postgres.shared().createDatabase()), new PersistenceProvider(), "auto");
    }
}

package io.tidings.sql;

import io.tidings.testing.services.Postgres;
import org.hibernate.jpa.HibernatePersistenceProvider;

class PortablePostgresJobStoreTest extends SqlJobStoreConformance {
    PortablePostgresJobStoreTest() {
        super(Pools.config(Postgres.shared().createDatabase()), new HibernatePersistenceProvider(), "portable");
    }
}

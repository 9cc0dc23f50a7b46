package io.tidings.sql;

import org.eclipse.persistence.jpa.PersistenceProvider;

class H2JobStoreTest extends SqlJobStoreConformance {
    H2JobStoreTest() {
        super(Pools.config(Pools.newH2Url()), new PersistenceProvider(), "auto");
    }
}

package io.tidings.sql;

import org.eclipse.persistence.jpa.PersistenceProvider;

class H2ConformanceTest extends SqlConformance {
    H2ConformanceTest() {
        super(Pools.config(Pools.newH2Url()), new PersistenceProvider(), quickPolling());
    }
}

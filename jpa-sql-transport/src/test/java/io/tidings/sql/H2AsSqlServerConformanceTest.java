package io.tidings.sql;

import org.hibernate.jpa.HibernatePersistenceProvider;

class H2AsSqlServerConformanceTest extends SqlConformance {
    H2AsSqlServerConformanceTest() {
        super(Pools.config(Pools.newH2Url() + ";MODE=MSSQLServer"), new HibernatePersistenceProvider(), quickPolling());
    }
}

package io.tidings.sql;

import org.hibernate.jpa.HibernatePersistenceProvider;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** Runs on a real SQL Server, as {@link SqlServerConformanceTest} does. */
@EnabledIfEnvironmentVariable(named = "TEST_SQLSERVER_URL", matches = ".+")
class SqlServerJobStoreTest extends SqlJobStoreConformance {
    SqlServerJobStoreTest() {
        super(Pools.config(System.getenv("TEST_SQLSERVER_URL")), new HibernatePersistenceProvider(), "auto");
    }
}

package io.tidings.sql;

import org.hibernate.jpa.HibernatePersistenceProvider;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** Runs on a real SQL Server, given a JDBC URL with credentials. The build cannot provision one. */
@EnabledIfEnvironmentVariable(named = "TEST_SQLSERVER_URL", matches = ".+")
class SqlServerConformanceTest extends SqlConformance {
    SqlServerConformanceTest() {
        super(Pools.config(System.getenv("TEST_SQLSERVER_URL")), new HibernatePersistenceProvider(), quickPolling());
    }
}

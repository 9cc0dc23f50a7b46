package io.tidings.sql;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import io.tidings.conformance.JobStoreConformance;
import io.tidings.conformance.PlainContext;
import io.tidings.spi.ITransportProvider;
import jakarta.persistence.spi.PersistenceProvider;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.TestInstance;

/** The job store's conformance suite on one database, dialect and JPA provider. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class SqlJobStoreConformance extends JobStoreConformance {
    private final HikariDataSource pool;
    private final PersistenceProvider jpa;
    private final String dialect;

    SqlJobStoreConformance(HikariConfig pool, PersistenceProvider jpa, String dialect) {
        pool.setMaximumPoolSize(30);
        this.pool = new HikariDataSource(pool);
        this.jpa = jpa;
        this.dialect = dialect;
    }

    @Override
    protected ITransportProvider provider() {
        return new SqlTransportProvider();
    }

    @Override
    protected Map<String, String> settings() {
        return PlainContext.parse(
                "sql.datasource=pool", "sql.dialect=" + dialect, "sql.lock-duration=2s", "sql.polling-interval=200ms");
    }

    @Override
    protected Map<String, Object> resources() {
        return Map.of("pool", pool, "jpa", jpa);
    }

    @AfterAll
    void closePool() {
        pool.close();
    }
}

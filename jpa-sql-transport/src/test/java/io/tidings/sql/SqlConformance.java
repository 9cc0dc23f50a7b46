package io.tidings.sql;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import io.tidings.conformance.TransportConformance;
import io.tidings.spi.ITransportProvider;
import jakarta.persistence.spi.PersistenceProvider;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.TestInstance;

/** The conformance suite on one database, dialect and JPA provider. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class SqlConformance extends TransportConformance {
    private final HikariDataSource pool;
    private final PersistenceProvider jpa;
    private final Map<String, String> settings = new HashMap<>(Map.of("tidings.sql.datasource", "pool"));

    SqlConformance(HikariConfig pool, PersistenceProvider jpa, Map<String, String> settings) {
        pool.setMaximumPoolSize(40);
        this.pool = new HikariDataSource(pool);
        this.jpa = jpa;
        this.settings.putAll(settings);
    }

    /** For databases on which only polling finds what another node sends. */
    static Map<String, String> quickPolling() {
        return Map.of("tidings.sql.polling-interval", "50ms", "tidings.sql.max-polling-interval", "200ms");
    }

    @Override
    protected ITransportProvider provider() {
        return new SqlTransportProvider();
    }

    @Override
    protected Map<String, String> settings() {
        return settings;
    }

    @Override
    protected Map<String, Object> resources() {
        return Map.of("pool", pool, "jpa", jpa);
    }

    @Override
    protected Map<String, String> shortLeaseSettings() {
        return Map.of("tidings.sql.lock-duration", "2s");
    }

    @AfterAll
    void closePool() {
        pool.close();
    }
}

package io.tidings.sql;

import io.tidings.testing.services.Postgres;
import java.util.Map;
import org.eclipse.persistence.jpa.PersistenceProvider;

/** The tuned dialect with its default settings, on EclipseLink. */
class PostgresConformanceTest extends SqlConformance {
    PostgresConformanceTest() {
        super(Pools.config(Postgres.shared().createDatabase()), new PersistenceProvider(), Map.of());
    }
}

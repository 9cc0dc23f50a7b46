package io.tidings.sql;

import com.zaxxer.hikari.HikariConfig;
import io.tidings.testing.services.Postgres;
import java.util.Map;
import org.hibernate.jpa.HibernatePersistenceProvider;

/** The portable dialect on Hibernate, on a pool whose auto-commit is off. */
class PortablePostgresConformanceTest extends SqlConformance {
    PortablePostgresConformanceTest() {
        super(pool(), new HibernatePersistenceProvider(), Map.of("tidings.sql.dialect", "portable"));
    }

    private static HikariConfig pool() {
        HikariConfig pool = Pools.config(Postgres.shared().createDatabase());
        pool.setAutoCommit(false);
        return pool;
    }
}

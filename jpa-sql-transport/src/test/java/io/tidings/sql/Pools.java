package io.tidings.sql;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import io.tidings.testing.services.Database;
import java.util.UUID;

/** Connection pools for tests. */
final class Pools {
    private Pools() {}

    static HikariDataSource on(Database database) {
        return new HikariDataSource(config(database));
    }

    static HikariConfig config(Database database) {
        HikariConfig config = config(database.url());
        config.setUsername(database.user());
        config.setPassword(database.password());
        return config;
    }

    static HikariConfig config(String url) {
        HikariConfig config = new HikariConfig();
        config.setJdbcUrl(url);
        config.setMinimumIdle(1);
        config.setMaximumPoolSize(20);
        return config;
    }

    static String newH2Url() {
        return "jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1";
    }
}

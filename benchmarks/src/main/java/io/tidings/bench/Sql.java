package io.tidings.bench;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;

/** The database, as the contenders' applications use it. */
public record Sql(DataSource dataSource) {
    public static final int POOL_SIZE = 24;

    public static HikariDataSource pool(Service service) {
        HikariConfig config = new HikariConfig();
        config.setJdbcUrl(service.jdbcUrl());
        config.setUsername(service.user());
        config.setPassword(service.password());
        config.setMaximumPoolSize(POOL_SIZE);
        config.addDataSourceProperty("reWriteBatchedInserts", "true");
        return new HikariDataSource(config);
    }

    public void execute(String sql) throws SQLException {
        try (Connection connection = dataSource.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    public long number(String query) throws SQLException {
        try (Connection connection = dataSource.getConnection();
                Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(query)) {
            row.next();
            return row.getLong(1);
        }
    }

    /** Empties a table, and throws unless it held exactly this many rows. */
    public void takeAll(String table, int count) throws SQLException {
        long rows = number("select count(*) from " + table);
        if (rows != count) {
            throw new IllegalStateException(table + " has " + rows + " rows, and should have " + count + ".");
        }
        execute("truncate " + table);
    }
}

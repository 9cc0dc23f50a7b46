package io.tidings.cdi;

import io.agroal.api.AgroalDataSource;
import io.tidings.testing.services.JtaPool;
import jakarta.annotation.PreDestroy;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import javax.sql.DataSource;

/** The application's own table, in an H2 database named "shop" whose pool enlists in Narayana without XA. */
@ApplicationScoped
public class Ledger {
    private AgroalDataSource pool;

    @Inject
    void open() throws SQLException {
        String url = "jdbc:h2:mem:" + UUID.randomUUID() + ";LOCK_TIMEOUT=30000";
        pool = JtaPool.open(url, "sa", "", 10, true, Application.PATIENCE);
        try (Connection connection = pool.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute("create table if not exists ledger (entry varchar(100))");
        }
    }

    @Produces
    @Named("shop")
    DataSource dataSource() {
        return pool;
    }

    public void write(String entry) throws SQLException {
        try (Connection connection = pool.getConnection();
                PreparedStatement insert = connection.prepareStatement("insert into ledger values (?)")) {
            insert.setString(1, entry);
            insert.executeUpdate();
        }
    }

    public List<String> entries() throws SQLException {
        try (Connection connection = pool.getConnection();
                Statement select = connection.createStatement();
                ResultSet rows = select.executeQuery("select entry from ledger")) {
            List<String> entries = new ArrayList<>();
            while (rows.next()) {
                entries.add(rows.getString(1));
            }
            return entries;
        }
    }

    @PreDestroy
    void close() {
        pool.close();
    }
}

package io.tidings.bench;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import javax.sql.DataSource;

/** The table that a transactional handler writes to. */
public record Charges(DataSource dataSource) {
    public void create() throws SQLException {
        new Sql(dataSource)
                .execute("create table if not exists charge (number integer not null, total numeric not null)");
    }

    public void insert(Order order) {
        try (Connection connection = dataSource.getConnection()) {
            insert(connection, order);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    public static void insert(Connection connection, Order order) throws SQLException {
        try (PreparedStatement insert = connection.prepareStatement("insert into charge values (?, ?)")) {
            insert.setInt(1, order.number());
            insert.setBigDecimal(2, order.total());
            insert.executeUpdate();
        }
    }
}

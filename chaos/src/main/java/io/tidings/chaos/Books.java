package io.tidings.chaos;

import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import javax.sql.DataSource;

/** The shop's tables. They have no unique keys, so a repeated effect shows as a repeated row. */
@Dependent
class Books {
    static final String SCHEMA = """
            create table sale (number bigint not null);
            create table invoice (position bigserial, number bigint not null, account text)""";

    @Inject
    DataSource shop;

    void recordSales(long[] numbers) throws SQLException {
        insert("insert into sale select unnest(?)", numbers);
    }

    void invoice(long number, String account) throws SQLException {
        insert("insert into invoice (number, account) values (?, nullif(?, ''))", number, account);
    }

    private void insert(String sql, Object... values) throws SQLException {
        try (Connection connection = shop.getConnection();
                PreparedStatement insert = connection.prepareStatement(sql)) {
            for (int i = 0; i < values.length; i++) {
                insert.setObject(i + 1, values[i]);
            }
            insert.executeUpdate();
        }
    }
}

package io.tidings.servers.app.common;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;

/** What the applications did, written to a table in whatever transaction they were in. */
@ApplicationScoped
public class Effects {
    @Inject
    @Named("shop")
    DataSource shop;

    public void add(String kind, Object subject) {
        try (Connection connection = shop.getConnection();
                PreparedStatement insert =
                        connection.prepareStatement("insert into effect (kind, subject) values (?, ?)")) {
            insert.setString(1, kind);
            insert.setString(2, subject.toString());
            insert.executeUpdate();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    public List<String> of(String kind) throws SQLException {
        try (Connection connection = shop.getConnection();
                PreparedStatement select =
                        connection.prepareStatement("select subject from effect where kind = ? order by position")) {
            select.setString(1, kind);
            List<String> subjects = new ArrayList<>();
            try (ResultSet rows = select.executeQuery()) {
                while (rows.next()) {
                    subjects.add(rows.getString(1));
                }
            }
            return subjects;
        }
    }
}

package io.tidings.bench.bare;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidings.bench.Order;
import io.tidings.bench.Service;
import io.tidings.bench.Sql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;

/** The bare client with what a row of Tidings needs: an id and a type, and an index that serves many sources and priorities. */
public final class LadenSql extends BareSql {
    private static final String INSERT = "insert into bare (headers, body) ";

    public LadenSql(Service service) throws SQLException {
        super(service);
        new Sql(pool).execute("""
                alter table bare add source_id bigint not null default 1, add priority smallint not null default 4, add headers bytea;
                drop index bare_visible_at_idx;
                create index on bare (source_id, priority, visible_at, id)""");
    }

    @Override
    public void send(Order order) throws SQLException {
        insert(INSERT + "values (?, ?)", headers(order), order.toJson());
    }

    @Override
    public void sendBatch(List<Order> orders) throws SQLException {
        insert(
                INSERT + "select unnest(?), unnest(?)",
                orders.stream().map(LadenSql::headers).toArray(byte[][]::new),
                orders.stream().map(Order::toJson).toArray(byte[][]::new));
    }

    private void insert(String sql, Object headers, Object body) throws SQLException {
        try (Connection connection = pool.getConnection();
                PreparedStatement insert = connection.prepareStatement(sql)) {
            insert.setObject(1, headers);
            insert.setObject(2, body);
            insert.executeUpdate();
        }
    }

    /** Tidings packs the names and the content type into a byte each. */
    private static byte[] headers(Order order) {
        return (WireHeaders.of(order).id() + WireHeaders.TYPE).getBytes(UTF_8);
    }
}

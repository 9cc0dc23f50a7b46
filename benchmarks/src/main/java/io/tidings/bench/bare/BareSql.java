package io.tidings.bench.bare;

import com.zaxxer.hikari.HikariDataSource;
import io.tidings.bench.Arrivals;
import io.tidings.bench.IContender;
import io.tidings.bench.Order;
import io.tidings.bench.Service;
import io.tidings.bench.Sql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** JDBC: claims a batch in one statement, and deletes it in another. */
public final class BareSql implements IContender {
    private final HikariDataSource pool;

    public BareSql(Service service) throws SQLException {
        pool = Sql.pool(service);
        new Sql(pool).execute("""
                create table bare (id bigserial primary key, visible_at timestamptz not null default now(), body bytea not null);
                create index on bare (visible_at)""");
    }

    @Override
    public void send(Order order) throws SQLException {
        sendBatch(List.of(order));
    }

    @Override
    public void sendBatch(List<Order> orders) throws SQLException {
        try (Connection connection = pool.getConnection();
                PreparedStatement insert = connection.prepareStatement("insert into bare (body) select unnest(?)")) {
            insert.setObject(1, orders.stream().map(Order::toJson).toArray(byte[][]::new));
            insert.executeUpdate();
        }
    }

    @Override
    public AutoCloseable consume() {
        return new Polling(this::handleBatch);
    }

    @Override
    public void takeAll(int count) throws SQLException {
        new Sql(pool).takeAll("bare", count);
    }

    @Override
    public void close() {
        pool.close();
    }

    private int handleBatch() throws SQLException {
        try (Connection connection = pool.getConnection();
                PreparedStatement claim = connection.prepareStatement("""
                        update bare set visible_at = now() + interval '30 seconds'
                        where id = any(array(select id from bare where visible_at <= now() order by visible_at limit 1000 for update skip locked))
                        returning id, body""");
                PreparedStatement delete = connection.prepareStatement("delete from bare where id = any(?)");
                ResultSet rows = claim.executeQuery()) {
            List<Long> ids = new ArrayList<>();
            while (rows.next()) {
                ids.add(rows.getLong(1));
                Arrivals.record(Order.fromJson(rows.getBytes(2)).number());
            }
            delete.setObject(1, ids.toArray(Long[]::new));
            return delete.executeUpdate();
        }
    }
}

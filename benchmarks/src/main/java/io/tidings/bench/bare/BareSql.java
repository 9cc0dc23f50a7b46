package io.tidings.bench.bare;

import com.zaxxer.hikari.HikariDataSource;
import io.tidings.bench.Arrivals;
import io.tidings.bench.Charges;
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
public class BareSql implements IContender {
    final HikariDataSource pool;

    private BareSql(HikariDataSource pool) {
        this.pool = pool;
    }

    public BareSql(Service service) throws SQLException {
        this(Sql.pool(service));
        new Sql(pool).execute("""
                create table bare (id bigserial primary key, visible_at timestamptz not null default now(), body bytea not null);
                create index on bare (visible_at)""");
    }

    @Override
    public void send(Order order) throws SQLException {
        try (Connection connection = pool.getConnection();
                PreparedStatement insert = connection.prepareStatement("insert into bare (body) values (?)")) {
            insert.setBytes(1, order.toJson());
            insert.executeUpdate();
        }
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
    public AutoCloseable consume() throws Exception {
        return new Polling(1, this::handleBatch);
    }

    @Override
    public void takeAll(int count) throws SQLException {
        new Sql(pool).takeAll("bare", count);
    }

    @Override
    public IContender charging() throws SQLException {
        new Charges(pool).create();
        return new BareSql(pool) {
            @Override
            public AutoCloseable consume() {
                return new Polling(CONCURRENCY, BareSql.this::chargeEach);
            }

            @Override
            public double drain(int count) throws Exception {
                double rate = super.drain(count);
                new Sql(pool).takeAll("charge", count);
                return rate;
            }

            @Override
            public void close() {} // the pool is the outer contender's
        };
    }

    @Override
    public void close() {
        pool.close();
    }

    int handleBatch() throws SQLException {
        try (Connection connection = pool.getConnection();
                PreparedStatement delete = connection.prepareStatement("delete from bare where id = any(?)")) {
            List<Claimed> batch = claim(connection, 1_000);
            batch.forEach(claimed -> Arrivals.record(claimed.order.number()));
            delete.setObject(1, batch.stream().mapToLong(Claimed::id).toArray());
            return delete.executeUpdate();
        }
    }

    /** The least that makes each charge happen once: its insert, the message's deletion and a commit. */
    private int chargeEach() throws SQLException {
        try (Connection connection = pool.getConnection();
                PreparedStatement delete = connection.prepareStatement("delete from bare where id = ?")) {
            List<Claimed> batch = claim(connection, 100);
            connection.setAutoCommit(false);
            for (Claimed claimed : batch) {
                Charges.insert(connection, claimed.order);
                Arrivals.record(claimed.order.number());
                delete.setLong(1, claimed.id);
                delete.executeUpdate();
                connection.commit();
            }
            return batch.size();
        }
    }

    private static List<Claimed> claim(Connection connection, int most) throws SQLException {
        try (PreparedStatement claim = connection.prepareStatement("""
                        update bare set visible_at = now() + interval '30 seconds'
                        where id = any(array(select id from bare where visible_at <= now() order by visible_at limit %d for update skip locked))
                        returning id, body""".formatted(most));
                ResultSet rows = claim.executeQuery()) {
            List<Claimed> batch = new ArrayList<>();
            while (rows.next()) {
                batch.add(new Claimed(rows.getLong(1), Order.fromJson(rows.getBytes(2))));
            }
            return batch;
        }
    }

    private record Claimed(long id, Order order) {}
}

package io.tidings.bench.bare;

import io.tidings.bench.Order;
import io.tidings.bench.Service;
import java.lang.reflect.Field;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.PGStream;
import org.postgresql.core.QueryExecutorBase;

/** The shortest way to a handler that runs under a lease: the insert notifies, and the thread that hears it claims. */
public final class BareListener extends BareSql {
    private static final int WAIT_MILLIS = 100;

    public BareListener(Service service) throws SQLException {
        super(service);
    }

    @Override
    public void send(Order order) throws SQLException {
        try (Connection connection = pool.getConnection();
                PreparedStatement insert = connection.prepareStatement(
                        "insert into bare (body) select ? where pg_notify('bare', '') is not null")) {
            insert.setBytes(1, order.toJson());
            insert.executeUpdate();
        }
    }

    @Override
    public AutoCloseable consume() throws SQLException, ReflectiveOperationException {
        Connection connection = pool.getConnection();
        try (Statement statement = connection.createStatement()) {
            statement.execute("listen bare");
        }
        BaseConnection driver = connection.unwrap(BaseConnection.class);
        stopPeeking(driver);
        Polling polling = new Polling(1, () -> {
            driver.getNotifications(WAIT_MILLIS);
            return handleBatch();
        });
        return () -> {
            polling.close();
            pool.evictConnection(connection);
        };
    }

    /** As Tidings does, since the driver would otherwise wait a millisecond for a second notification. */
    private static void stopPeeking(BaseConnection driver) throws ReflectiveOperationException {
        Field stream = QueryExecutorBase.class.getDeclaredField("pgStream");
        Field nextPeek = PGStream.class.getDeclaredField("nextStreamAvailableCheckTime");
        Field.setAccessible(new Field[] {stream, nextPeek}, true);
        nextPeek.setLong(stream.get(driver.getQueryExecutor()), Long.MAX_VALUE);
    }
}

package io.tidings.sql;

import static java.util.Objects.requireNonNullElse;

import java.lang.reflect.Method;
import java.sql.Array;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Reads notifications from the PostgreSQL driver by reflection, as servers hide its classes from applications. */
final class NotificationChannel implements AutoCloseable {
    private final Connection connection;
    private final Object driverConnection;
    private final Method getNotifications;
    private final Method getParameter;

    NotificationChannel(Connection connection) throws SQLException, ReflectiveOperationException {
        this.connection = connection;
        // No pool wraps an array, so it leads to the driver's class loader.
        Array madeByDriver = connection.createArrayOf("int4", new Object[0]);
        ClassLoader driver = madeByDriver.getClass().getClassLoader();
        Class<?> type = Class.forName("org.postgresql.PGConnection", false, driver);
        this.driverConnection = connection.unwrap(type);
        this.getNotifications = type.getMethod("getNotifications", int.class);
        this.getParameter =
                Class.forName("org.postgresql.PGNotification", false, driver).getMethod("getParameter");
    }

    void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    /** Waits this long for the first payload. */
    List<String> read(int millis) throws ReflectiveOperationException {
        Object[] notifications = (Object[]) getNotifications.invoke(driverConnection, millis);
        List<String> payloads = new ArrayList<>();
        for (Object notification : requireNonNullElse(notifications, new Object[0])) {
            payloads.add((String) getParameter.invoke(notification));
        }
        return payloads;
    }

    /** Leaves the connection fit for the pool. If it has died, this is also how the pool finds out. */
    @Override
    public void close() throws SQLException {
        execute("unlisten *");
    }
}

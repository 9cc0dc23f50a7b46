package io.tidings.sql;

import static java.util.Objects.requireNonNullElse;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.sql.Array;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Reads notifications from the PostgreSQL driver by reflection, as servers hide its classes from applications. */
final class NotificationChannel implements AutoCloseable {
    private static final Logger LOG = System.getLogger(NotificationChannel.class.getName());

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
        peekNextAt(Long.MAX_VALUE);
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
        peekNextAt(0);
        execute("unlisten *");
    }

    /**
     * Once it has a notification, the driver peeks at the socket for another, with a timeout of a millisecond. That is
     * more than all the rest of a message's way. It has a time before which it does not peek, but no setter for it.
     */
    private void peekNextAt(long time) {
        try {
            Object executor =
                    driverConnection.getClass().getMethod("getQueryExecutor").invoke(driverConnection);
            Object stream =
                    open(executor.getClass().getSuperclass(), "pgStream").get(executor);
            open(stream.getClass(), "nextStreamAvailableCheckTime").setLong(stream, time);
        } catch (ReflectiveOperationException | RuntimeException e) {
            LOG.log(Level.DEBUG, "With this driver, each notification arrives a millisecond later.", e);
        }
    }

    private static Field open(Class<?> type, String name) throws NoSuchFieldException {
        Field field = type.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }
}

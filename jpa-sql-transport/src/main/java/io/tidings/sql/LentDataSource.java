package io.tidings.sql;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Optional;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Lends the JPA provider the connection that the calling thread works on, without the say over its transaction. */
@SuppressWarnings("ReferenceEquality") // a proxy equals only itself
final class LentDataSource {
    private static final ThreadLocal<@Nullable Connection> CURRENT = new ThreadLocal<>();

    private LentDataSource() {}

    static void lend(Connection connection) {
        CURRENT.set(proxy(Connection.class, (proxy, method, arguments) -> switch (method.getName()) {
            case "close", "commit", "rollback", "setAutoCommit" -> null;
            case "getAutoCommit" -> false;
            case "equals" -> proxy == arguments[0];
            default -> forward(connection, method, arguments);
        }));
    }

    static void takeBack() {
        CURRENT.remove();
    }

    static DataSource create() {
        return proxy(DataSource.class, (proxy, method, arguments) -> switch (method.getName()) {
            case "getConnection" ->
                Optional.ofNullable(CURRENT.get())
                        .orElseThrow(() -> new SQLException("No connection is lent to this thread."));
            case "isWrapperFor" -> false;
            case "toString" -> "the connection of the current Tidings operation";
            case "hashCode" -> System.identityHashCode(proxy);
            case "equals" -> proxy == arguments[0];
            default -> throw new SQLFeatureNotSupportedException(method.getName());
        });
    }

    private static Object forward(Object target, Method method, Object[] arguments) throws Throwable {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw e.getTargetException();
        }
    }

    private static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(LentDataSource.class.getClassLoader(), new Class<?>[] {type}, handler));
    }
}

package io.tidings.servers.app.shop;

import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Named;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import javax.sql.DataSource;

/** The server's data source, made to behave like a pool with auto-commit off, which no server's own pool offers. */
@Dependent
public class ManualCommit {
    @Produces
    @Named("manualCommit")
    DataSource dataSource() throws NamingException {
        DataSource pool = InitialContext.doLookup("jdbc/shop");
        TransactionSynchronizationRegistry transactions =
                InitialContext.doLookup("java:comp/TransactionSynchronizationRegistry");
        return proxy(DataSource.class, (self, method, arguments) -> {
            Object result = method.invoke(pool, arguments);
            return result instanceof Connection connection && transactions.getTransactionKey() == null
                    ? manual(connection)
                    : result;
        });
    }

    private static Connection manual(Connection connection) throws SQLException {
        connection.setAutoCommit(false);
        return proxy(Connection.class, (self, method, arguments) -> {
            if (method.getName().equals("close") && !connection.isClosed() && !connection.getAutoCommit()) {
                connection.rollback();
                connection.setAutoCommit(true);
            }
            return method.invoke(connection, arguments);
        });
    }

    private static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(
                ManualCommit.class.getClassLoader(), new Class<?>[] {type}, (self, method, arguments) -> {
                    try {
                        return handler.invoke(self, method, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }
}

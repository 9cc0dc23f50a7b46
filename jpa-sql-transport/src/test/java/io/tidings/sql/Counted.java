package io.tidings.sql;

import java.sql.Connection;
import javax.sql.DataSource;

/** Counts the connections that are taken from a pool. */
final class Counted {
    record Usage(int loans, int mostAtOnce) {}

    private final DataSource pool;
    private int open;
    private int loans;
    private int mostAtOnce;

    Counted(DataSource pool) {
        this.pool = pool;
    }

    DataSource dataSource() {
        return Proxies.of(DataSource.class, (source, method, arguments) -> {
            if (!method.getName().equals("getConnection")) {
                return method.invoke(pool, arguments);
            }
            Connection connection = pool.getConnection();
            count(1);
            return Proxies.of(Connection.class, (lent, call, values) -> {
                if (call.getName().equals("close")) {
                    count(-1);
                }
                return call.invoke(connection, values);
            });
        });
    }

    synchronized Usage sinceLastAsked() {
        Usage usage = new Usage(loans, mostAtOnce);
        loans = 0;
        mostAtOnce = open;
        return usage;
    }

    private synchronized void count(int change) {
        open += change;
        loans += Math.max(0, change);
        mostAtOnce = Math.max(mostAtOnce, open);
    }
}

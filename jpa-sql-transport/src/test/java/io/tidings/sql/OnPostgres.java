package io.tidings.sql;

import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import io.tidings.testing.services.Database;
import io.tidings.testing.services.Postgres;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;

/** A test with an empty PostgreSQL database of its own. */
abstract class OnPostgres {
    final Database database = Postgres.shared().createDatabase();
    private final Deque<AutoCloseable> opened = new ConcurrentLinkedDeque<>();
    final HikariDataSource pool = closing(Pools.on(database));

    static ConditionFactory patiently() {
        return await().atMost(Node.PATIENCE);
    }

    final Node node(String... settings) {
        return closing(Node.on(pool, settings));
    }

    final <T extends AutoCloseable> T closing(T resource) {
        opened.push(resource);
        return resource;
    }

    /** The server processes that have started listening for wake-ups. */
    static List<String> listeners(Database database) {
        return database.column("select pid from pg_stat_activity"
                + " where datname = current_database() and state = 'idle' and query = 'listen tidings'");
    }

    @AfterEach
    final void closeAll() throws Exception {
        for (AutoCloseable resource : opened) {
            resource.close();
        }
    }
}

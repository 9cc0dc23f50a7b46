package io.tidings.servers.app.redeploy;

import jakarta.enterprise.context.ApplicationScoped;
import java.lang.ref.WeakReference;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import javax.sql.DataSource;

/** Finds what undeployed applications have left in the server. */
@ApplicationScoped
public class Remains {
    private static final String LOADERS = "redeployed.loaders";

    /** Counts the noted class loaders that cannot be collected. */
    public long classLoaders() {
        System.gc();
        return loaders().stream().filter(loader -> !loader.refersTo(null)).count();
    }

    /** Names the threads that are running the library's code. */
    public List<String> threads() {
        return Thread.getAllStackTraces().entrySet().stream()
                .filter(thread -> thread.getKey().getName().contains("tidings")
                        || Stream.of(thread.getValue())
                                .anyMatch(frame -> frame.getClassName().matches("io\\.tidings\\.(?!servers).*")))
                .map(thread -> thread.getKey().getName())
                .toList();
    }

    /** Borrows some of a pool's connections all at once, and counts those that come as new ones would. */
    public int cleanConnections(String dataSource, String wanted) throws NamingException, SQLException {
        return cleanConnections(InitialContext.<DataSource>doLookup(dataSource), Integer.parseInt(wanted));
    }

    private static int cleanConnections(DataSource pool, int wanted) throws SQLException {
        try (Connection connection = pool.getConnection();
                Statement statement = connection.createStatement();
                ResultSet channels = statement.executeQuery("select pg_listening_channels()")) {
            return (connection.getAutoCommit() && !channels.next() ? 1 : 0)
                    + (wanted > 1 ? cleanConnections(pool, wanted - 1) : 0);
        }
    }

    // The system properties are the one place that all applications share.
    @SuppressWarnings("unchecked")
    static List<WeakReference<ClassLoader>> loaders() {
        return (List<WeakReference<ClassLoader>>)
                System.getProperties().computeIfAbsent(LOADERS, key -> new CopyOnWriteArrayList<>());
    }
}

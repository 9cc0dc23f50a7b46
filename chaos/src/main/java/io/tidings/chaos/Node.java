package io.tidings.chaos;

import io.tidings.spi.Settings;
import io.tidings.testing.application.Application;
import io.tidings.testing.services.JtaPool;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import javax.sql.DataSource;

/**
 * One JVM of the shop. It takes its settings from a file in the run's folder, and its orders from the files that appear
 * there. The arguments are {@code consumer}, or {@code producer} with an id, a rate and a percentage of sales.
 */
public final class Node {
    static final String READY = "The node is ready.";
    static final String FOLDER_PROPERTY = "chaos.folder";
    static final String SETTINGS_FILE = "settings.properties";
    static final String STOP_FILE = "stop";
    static final String EXHAUST_FILE = "exhaust-";

    private static final int POOL_SIZE = 12;

    private Node() {}

    public static void main(String[] arguments) throws Exception {
        boolean producer = arguments[0].equals("producer");
        Application application =
                producer ? deploy(folder(), Books.class, Till.class) : deploy(folder(), Books.class, Handlers.class);
        new Thread(() -> exhaustPoolOnDemand(application.bean(DataSource.class))).start();
        System.out.println(READY);
        if (producer) {
            new Producer(application, Integer.parseInt(arguments[1]))
                    .run(
                            Integer.parseInt(arguments[2]),
                            Integer.parseInt(arguments[3]),
                            () -> Files.exists(folder().resolve(STOP_FILE)));
            application.close();
            System.exit(0);
        }
    }

    static Path folder() {
        return Path.of(System.getProperty(FOLDER_PROPERTY));
    }

    static Application deploy(Path folder, Class<?>... beans) throws IOException {
        Properties file = new Properties();
        try (Reader reader = Files.newBufferedReader(folder.resolve(SETTINGS_FILE))) {
            file.load(reader);
        }
        Map<String, String> settings = file.stringPropertyNames().stream()
                .filter(name -> name.startsWith(Settings.PREFIX))
                .collect(Collectors.toMap(name -> name.substring(Settings.PREFIX.length()), file::getProperty));
        return new Application(
                settings,
                () -> JtaPool.open(
                        file.getProperty("url"), file.getProperty("user"), file.getProperty("password"), POOL_SIZE),
                beans);
    }

    /** Takes every connection that comes free, for as long as this node's file exists. */
    private static void exhaustPoolOnDemand(DataSource pool) {
        Path order = folder().resolve(EXHAUST_FILE + ProcessHandle.current().pid());
        Deque<Connection> hoard = new ArrayDeque<>();
        while (true) {
            try {
                if (Files.exists(order)) {
                    hoard.add(pool.getConnection());
                } else if (!hoard.isEmpty()) {
                    hoard.remove().close();
                } else {
                    LockSupport.parkNanos(100_000_000);
                }
            } catch (SQLException e) {
                LockSupport.parkNanos(10_000_000); // the pool is empty, as wanted
            }
        }
    }
}

package io.tidings.sql;

import io.tidings.spi.ITransportContext;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * Tells whoever watches an id, on any node, that it is worth looking at the database. A wake-up is only a hint: other
 * nodes get it on PostgreSQL alone, and not through every pooler, so watchers poll as well.
 */
final class Wakeups implements AutoCloseable {
    static final String CHANNEL = "tidings";

    private static final Logger LOG = System.getLogger(Wakeups.class.getName());

    /** A payload takes 8,000 bytes. */
    private static final int IDS_PER_PAYLOAD = 400;

    /** Notifying commits take turns across the whole server, so after one, signals gather for a moment. */
    private static final long PAUSE = TimeUnit.MILLISECONDS.toNanos(4);

    private final Database database;
    private final boolean enabled;
    private final String node = Long.toHexString(Receipt.newLease());
    private final Map<Long, Set<Runnable>> watchers = new ConcurrentHashMap<>();
    private final Set<Long> unsent = ConcurrentHashMap.newKeySet();
    private final Background notifier;
    private final NotificationListener listener;

    Wakeups(ITransportContext context, SqlSettings settings, Database database) {
        this.database = database;
        this.enabled = settings.notifications();
        this.notifier = new Background("tidings-sql-notifier", context.threads(), this::keepNotifying);
        this.listener = new NotificationListener(context.threads(), database, this::heard, this::wakeAll);
    }

    /** Adds a watcher, which must not block. */
    void watch(long id, Runnable watcher) {
        watchers.compute(id, (key, known) -> {
            Set<Runnable> all = known == null ? ConcurrentHashMap.newKeySet() : known;
            all.add(watcher);
            return all;
        });
    }

    void unwatch(long id, Runnable watcher) {
        watchers.computeIfPresent(id, (key, all) -> all.remove(watcher) && all.isEmpty() ? null : all);
    }

    /** Starts telling other nodes, once the database is connected. */
    void start() {
        if (notifies()) {
            notifier.start();
        }
    }

    /** Starts hearing other nodes, which keeps one connection from now on. */
    void listen() {
        if (notifies()) {
            listener.start();
        }
    }

    /**
     * Wakes the watchers of an id once the calling thread's work is committed. Never blocks, and uses no connection.
     */
    void signal(long id) {
        boolean notifies = notifies();
        database.afterCommit(() -> {
            wake(id);
            if (notifies && unsent.add(id)) {
                notifier.nudge(0);
            }
        });
    }

    @Override
    public void close() {
        listener.close();
        notifier.close();
    }

    boolean notifies() {
        return enabled && database.product() == Product.POSTGRESQL;
    }

    /** Wakes this node's watchers alone. */
    void wake(long id) {
        watchers.getOrDefault(id, Set.of()).forEach(Runnable::run);
    }

    /** What to send on the {@link #CHANNEL} to wake the watchers on every other node. */
    String payload(List<Long> ids) {
        StringBuilder payload = new StringBuilder(node);
        ids.forEach(id -> payload.append(' ').append(HexFormat.of().toHexDigits(id)));
        return payload.toString();
    }

    private void wakeAll() {
        watchers.keySet().forEach(this::wake);
    }

    private void heard(String payload) {
        String[] words = payload.split(" ", -1);
        if (!words[0].equals(node)) {
            Stream.of(words)
                    .skip(1)
                    .filter(word -> word.length() == 16 && word.chars().allMatch(HexFormat::isHexDigit))
                    .forEach(word -> wake(HexFormat.fromHexDigitsToLong(word)));
        }
    }

    private void keepNotifying() {
        while (notifier.isOpen()) {
            notifier.sleep(Long.MAX_VALUE);
            notifyUnsent();
            LockSupport.parkNanos(PAUSE);
        }
        notifyUnsent();
    }

    private void notifyUnsent() {
        while (!unsent.isEmpty()) {
            List<Long> ids = unsent.stream().limit(IDS_PER_PAYLOAD).toList();
            ids.forEach(unsent::remove);
            String payload = payload(ids);
            try {
                database.run(session -> session.query("select pg_notify(?, ?)", row -> true, CHANNEL, payload));
            } catch (RuntimeException e) {
                LOG.log(Level.DEBUG, "A notification was lost, so other nodes find the work when they poll.", e);
            }
        }
    }
}

package io.tidings.sql;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ThreadFactory;
import java.util.function.Consumer;

/** Keeps one PostgreSQL connection listening, and gets another when it dies. */
final class NotificationListener implements AutoCloseable {
    private static final Logger LOG = System.getLogger(NotificationListener.class.getName());
    private static final Duration FIRST_PAUSE = Duration.ofSeconds(1);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);
    private static final Duration LONGEST_PAUSE_WHEN_DEAF = Duration.ofMinutes(10);
    private static final Duration ECHO_TIMEOUT = Duration.ofSeconds(5);
    private static final Duration PING_INTERVAL = Duration.ofSeconds(15);

    /** How long a read blocks, and so how long closing takes. */
    private static final int READ_MILLIS = 250;

    private final Database database;
    private final Consumer<String> onPayload;
    private final Runnable onListening;
    private final Background thread;
    private Duration pause = FIRST_PAUSE;
    private boolean warned;

    /** {@code onListening} runs each time that listening starts, since anything before that went unheard. */
    NotificationListener(ThreadFactory threads, Database database, Consumer<String> onPayload, Runnable onListening) {
        this.database = database;
        this.onPayload = onPayload;
        this.onListening = onListening;
        this.thread = new Background("tidings-sql-listener", threads, this::keepListening);
    }

    void start() {
        thread.start();
    }

    @Override
    public void close() {
        thread.close();
    }

    private void keepListening() {
        while (thread.isOpen()) {
            Duration longest = LONGEST_PAUSE;
            try (Loan loan = database.borrow();
                    NotificationChannel channel = new NotificationChannel(loan.connection())) {
                if (hearsEcho(channel)) {
                    listen(channel);
                } else {
                    report("No notification arrives, as behind PgBouncer in transaction mode."
                            + " Set tidings.sql.notifications=false there.");
                    longest = LONGEST_PAUSE_WHEN_DEAF;
                    pause = Collections.max(List.of(pause, LONGEST_PAUSE));
                }
            } catch (SQLException | ReflectiveOperationException | RuntimeException e) {
                report("Listening for notifications failed: " + Fault.summary(e));
            }
            if (thread.isOpen()) {
                thread.sleep(pause.toNanos());
            }
            pause = Collections.min(List.of(pause.multipliedBy(2), longest));
        }
    }

    /**
     * Tries a channel that nobody else uses. A pooler would leave the real one on a server connection, and every client
     * that borrows it would collect notifications and never read them.
     */
    private boolean hearsEcho(NotificationChannel channel) throws SQLException, ReflectiveOperationException {
        String echo = "tidings_" + Long.toHexString(Receipt.newLease());
        channel.execute("listen " + echo);
        database.run(session -> session.update("notify " + echo));
        long end = System.nanoTime() + ECHO_TIMEOUT.toNanos();
        while (thread.isOpen() && System.nanoTime() - end < 0) {
            if (!channel.read(READ_MILLIS).isEmpty()) {
                return true;
            }
        }
        return false;
    }

    private void listen(NotificationChannel channel) throws SQLException, ReflectiveOperationException {
        String listen = "listen " + Wakeups.CHANNEL;
        channel.execute(listen);
        if (warned) {
            LOG.log(Level.INFO, "Notifications arrive again.");
        }
        warned = false;
        pause = FIRST_PAUSE;
        onListening.run();
        long pinged = System.nanoTime();
        while (thread.isOpen()) {
            channel.read(READ_MILLIS).forEach(onPayload);
            if (System.nanoTime() - pinged > PING_INTERVAL.toNanos()) {
                channel.execute(listen); // changes nothing, but fails on a connection that died in silence
                pinged = System.nanoTime();
            }
        }
    }

    private void report(String problem) {
        if (thread.isOpen()) {
            LOG.log(
                    warned ? Level.DEBUG : Level.WARNING,
                    "Polling alone finds what other nodes send, until notifications arrive. {0}",
                    problem);
            warned = true;
        }
    }
}

package io.tidings.sql;

import io.tidings.Address;
import io.tidings.MessagingException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/**
 * On a quiet node, stores a message and notifies the other nodes in one statement, which saves the message a thread and
 * a round trip. Notifying commits take turns across the whole server, so a busy node must leave it to {@link Wakeups}.
 */
final class QuietSends {
    private static final long QUIET = TimeUnit.MILLISECONDS.toNanos(4);

    /** However slow commits get, a node so takes at most a fifth of the turns. */
    private static final int REST_PER_SEND = 4;

    private final Database database;
    private final Supplier<IDialect> dialect;
    private final Wakeups wakeups;
    private final AtomicLong lastSend = new AtomicLong(System.nanoTime() - QUIET);
    private final AtomicLong restsUntil = new AtomicLong(System.nanoTime());

    QuietSends(Database database, Supplier<IDialect> dialect, Wakeups wakeups) {
        this.database = database;
        this.dialect = dialect;
        this.wakeups = wakeups;
    }

    /** For a thread with no transaction. Returns false if nothing was stored, and the rows are to go the usual way. */
    boolean tryStore(Address destination, List<NewRow> rows) {
        long start = System.nanoTime();
        long rested = restsUntil.get();
        if (start - lastSend.getAndSet(start) < QUIET
                || start - rested < 0
                || rows.size() > 1
                || !wakeups.notifies()
                || !(dialect.get() instanceof PostgresDialect)
                || !restsUntil.compareAndSet(rested, start + Long.MAX_VALUE / 2)) {
            return false;
        }
        long id = Fingerprints.of(destination);
        try {
            String payload = wakeups.payload(List.of(id));
            boolean stored = database.store(
                    session -> PostgresInserts.insertAndNotify(session, destination, rows.get(0), payload));
            wakeups.wake(id);
            return stored;
        } catch (MessagingException e) {
            if (Fault.isRefusal(e) || Fault.of(e) == Fault.NO_SCHEMA) {
                return false; // the notification alone may be at fault, as when their queue is full
            }
            throw e;
        } finally {
            long end = System.nanoTime();
            restsUntil.set(end + REST_PER_SEND * (end - start));
        }
    }
}

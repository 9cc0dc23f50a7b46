package io.tidings.sql;

import io.tidings.TransportUnavailableException;
import io.tidings.spi.ITransportContext;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * The one thread that watches the database for all receivers of a node, and does the chores. It polls all their sources
 * at once: often while they are busy, and less and less often while they are idle.
 */
final class Poller implements AutoCloseable {
    private static final Logger LOG = System.getLogger(Poller.class.getName());

    private final Database database;
    private final Supplier<IDialect> dialect;
    private final long shortest;
    private final long longest;
    private final Background thread;
    private final Map<Alarm, Long> sources = new ConcurrentHashMap<>();
    private final List<Chore> chores = new CopyOnWriteArrayList<>();
    private final Chore poll;
    private volatile boolean busy;
    private long interval;

    /** Something that the poller's thread does again and again. */
    final class Chore {
        private final String name;
        private final LongSupplier work;
        private final Alarm alarm = new Alarm();
        private boolean failing;

        private Chore(String name, LongSupplier work) {
            this.name = name;
            this.work = work;
        }

        /** Makes it run within this many nanoseconds. */
        void runIn(long nanos) {
            alarm.ringIn(nanos);
            thread.nudge(nanos);
        }

        private void runIfDue() {
            if (thread.isOpen() && alarm.sleep(0)) {
                long next = longest;
                try {
                    next = work.getAsLong();
                    failing = false;
                } catch (RuntimeException e) {
                    // The core reports an outage, so that it is not logged once for every chore.
                    boolean known = failing || e instanceof TransportUnavailableException;
                    LOG.log(known ? Level.DEBUG : Level.WARNING, name + " failed, and is tried again.", e);
                    failing = true;
                } finally {
                    alarm.ringIn(next);
                }
            }
            thread.nudge(alarm.remaining());
        }
    }

    Poller(ITransportContext context, SqlSettings settings, Database database, Supplier<IDialect> dialect) {
        this.database = database;
        this.dialect = dialect;
        this.shortest = settings.pollingInterval().toNanos();
        this.longest = settings.maxPollingInterval().toNanos();
        this.interval = shortest;
        this.thread = new Background("tidings-sql-poller", context.threads(), this::keepWorking);
        this.poll = add("Polling", settings.pollingInterval(), this::poll);
    }

    /** Adds a chore. The work returns the nanoseconds until its next run, and should be short. */
    Chore add(String name, Duration firstIn, LongSupplier work) {
        Chore chore = new Chore(name, work);
        chores.add(chore);
        chore.runIn(firstIn.toNanos());
        return chore;
    }

    void start() {
        thread.start();
    }

    /** Rings an alarm whenever a source has something to claim, or is gone. */
    void watch(long sourceId, Alarm alarm) {
        sources.put(alarm, sourceId);
    }

    void unwatch(Alarm alarm) {
        sources.remove(alarm);
    }

    /** Reports a claim. It looks ahead for the shortest interval only, so a poll follows within that. */
    void claimed() {
        if (!busy) {
            busy = true;
            poll.runIn(shortest);
        }
    }

    @Override
    public void close() {
        thread.close();
    }

    private void keepWorking() {
        while (thread.isOpen()) {
            thread.sleep(Long.MAX_VALUE);
            chores.forEach(Chore::runIfDue);
        }
    }

    private long poll() {
        interval = busy ? shortest : Math.min(longest, 2 * interval);
        busy = false;
        Set<Long> ids = Set.copyOf(sources.values());
        if (ids.isEmpty()) {
            return interval;
        }
        try {
            Map<Long, Long> looks = database.run(session -> {
                Map<Long, Long> found = new HashMap<>(dialect.get().nextLooks(session, ids));
                Set<Long> existing = Registry.existing(session, ids);
                ids.stream().filter(id -> !existing.contains(id)).forEach(id -> found.put(id, 0L));
                return found;
            });
            sources.forEach(
                    (alarm, id) -> alarm.ringIn(TimeUnit.MICROSECONDS.toNanos(looks.getOrDefault(id, Claim.NEVER))));
            return interval;
        } catch (RuntimeException e) {
            // Idle receivers must meet the failure themselves, or the core would never learn of it.
            sources.keySet().forEach(alarm -> alarm.ringIn(0));
            throw e;
        }
    }
}

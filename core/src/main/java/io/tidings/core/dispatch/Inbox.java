package io.tidings.core.dispatch;

import io.tidings.core.connection.Connection;
import io.tidings.core.host.Environment;
import io.tidings.core.host.Threads;
import io.tidings.spi.Delivery;
import io.tidings.spi.ISupportsInbox;
import java.time.Duration;
import java.util.Collections;
import java.util.List;

/** Remembers in the SQL store which of a broker's messages have had their effect. */
public final class Inbox {
    private static final Duration PRUNE_AT_LEAST_EVERY = Duration.ofMinutes(1);

    private final Connection store;
    private final ISupportsInbox rows;
    private final Threads threads;
    private final Duration retention;

    public Inbox(Environment environment, Connection store) {
        this.store = store;
        this.rows = store.require(ISupportsInbox.class, "an inbox");
        this.threads = environment.threads();
        this.retention =
                environment.settings().positiveDuration("store.inbox-retention").orElse(Duration.ofDays(7));
    }

    /** Prunes old rows until the core's threads stop. */
    @SuppressWarnings("FutureReturnValueIgnored") // never cancelled
    public void start() {
        threads.every(
                Collections.min(List.of(retention, PRUNE_AT_LEAST_EVERY)),
                () -> store.run(() -> rows.pruneInbox(retention)));
    }

    boolean isReachable() {
        return store.connector().isConnected();
    }

    /** Returns false for a duplicate. */
    boolean record(Delivery delivery) {
        return store.call(
                true,
                () -> rows.recordHandled(delivery.source(), delivery.envelope().id()));
    }
}

package io.tidings.core.loop;

import io.tidings.Address;
import io.tidings.core.connection.Connection;
import io.tidings.core.host.SafeText;
import io.tidings.core.host.Threads;
import io.tidings.spi.Delivery;
import io.tidings.spi.ISupportsLockRenewal;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Keeps the leases of one source alive, on a transport where they run out. */
final class Renewal {
    private static final Logger LOG = System.getLogger(Renewal.class.getName());

    private final Address.Source source;
    private final Connection connection;
    private final Threads threads;
    private final Holdings holdings;
    private volatile long lockNanos;
    private @Nullable Future<?> timer;
    private boolean failing;

    Renewal(Address.Source source, Connection connection, Threads threads, Holdings holdings) {
        this.source = source;
        this.connection = connection;
        this.threads = threads;
        this.holdings = holdings;
    }

    /** Runs whenever the source has been opened, since only then may the transport know its lock duration. */
    synchronized void start() {
        connection.capability(ISupportsLockRenewal.class).ifPresent(renewal -> {
            stop();
            Duration lock = renewal.lockDuration(source);
            lockNanos = lock.toNanos();
            timer = threads.every(lock.dividedBy(6), () -> holdings.held() > 0, this::renewDue);
        });
    }

    synchronized void stop() {
        if (timer != null) {
            timer.cancel(false);
        }
    }

    /** Whether the lease may be another node's by now, as after a long pause of this JVM. */
    boolean hasLapsed(Lease lease) {
        long lock = lockNanos;
        return lock > 0 && (lease.lost || System.nanoTime() - lease.renewedAt > lock);
    }

    void renew(List<Lease> leases) {
        ISupportsLockRenewal renewal = connection.require(ISupportsLockRenewal.class, "renewLock");
        long now = System.nanoTime();
        Set<Delivery> stale = Recorder.identitySet(
                connection.outsideTransaction(() -> renewal.renewLocks(Recorder.deliveries(leases))));
        for (Lease lease : leases) {
            if (stale.contains(lease.delivery())) {
                lease.lost = true;
            } else {
                lease.renewedAt = now;
            }
        }
    }

    private void renewDue() {
        long now = System.nanoTime();
        List<Lease> due = holdings.snapshot().stream()
                .filter(lease -> !lease.lost && now - lease.renewedAt >= lockNanos / 3)
                .toList();
        try {
            if (!due.isEmpty()) {
                renew(due);
            }
            failing = false;
        } catch (RuntimeException e) {
            LOG.log(
                    failing ? Level.DEBUG : Level.WARNING,
                    "The leases on " + source
                            + " could not be renewed. If they run out, their messages are delivered again. "
                            + SafeText.describe(e));
            failing = true;
        }
    }
}

package io.tidings.core.loop;

import io.tidings.DestinationDeclaration;
import io.tidings.MessagingException;
import io.tidings.core.connection.Connection;
import io.tidings.core.host.Deadline;
import io.tidings.core.host.Environment;
import io.tidings.core.host.IMessageObserver;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Takes messages from one source on its callers' threads. The receiver stays open between calls, since opening one can
 * be dear, but not for long, since an open one can keep messages from other nodes.
 */
public final class PullSource {
    private static final Duration KEEP_OPEN = Duration.ofSeconds(5);
    private static final Duration LONGEST_TURN = Duration.ofMillis(500);

    private final DestinationDeclaration source;
    private final Connection connection;
    private final Holdings holdings;

    /** Guards the intake, which one caller at a time may use. */
    private final ReentrantLock lock = new ReentrantLock(true);

    private @Nullable Intake intake;
    private Deadline idle = Deadline.after(KEEP_OPEN);
    private volatile boolean closing;

    public PullSource(
            DestinationDeclaration source, Connection connection, Environment environment, IMessageObserver observer) {
        this.source = source;
        this.connection = connection;
        this.holdings = new Holdings(source.source(), connection, environment, observer, () -> false);
    }

    /** Returns up to {@code max} leases, or none once the deadline has passed. The caller must settle them. */
    public List<Lease> take(int max, Deadline deadline) {
        List<Lease> leases;
        do {
            if (Thread.currentThread().isInterrupted()) {
                throw new MessagingException("The wait for a message from " + source.address() + " was interrupted.");
            }
            leases = connection.call(() -> takeTurn(max, deadline));
        } while (leases.isEmpty() && !deadline.hasPassed() && !closing);
        return leases;
    }

    /** Closes the receiver if nobody has used it lately. */
    public void closeIfIdle() {
        if (lock.tryLock()) {
            try {
                if (idle.hasPassed() && holdings.held() == 0) {
                    dropIntake();
                    holdings.renewal.stop();
                }
            } finally {
                lock.unlock();
            }
        }
    }

    /** Gives back the messages that were never settled. */
    public void close(Deadline deadline) {
        closing = true;
        lock.lock();
        try {
            holdings.close(deadline);
            dropIntake();
        } finally {
            lock.unlock();
        }
    }

    private List<Lease> takeTurn(int max, Deadline deadline) {
        lock.lock();
        try {
            if (closing) {
                return List.of();
            }
            Intake current = open();
            Duration wait = Collections.min(List.of(deadline.remaining(), LONGEST_TURN));
            return holdings.add(current.take(new Demand(max, max, Prefetch.MAX_BYTES), wait), current);
        } catch (RuntimeException e) {
            dropIntake();
            connection.destinations().doubt(source.address());
            throw e;
        } finally {
            idle = Deadline.after(KEEP_OPEN);
            lock.unlock();
        }
    }

    private Intake open() {
        if (intake != null && intake.isRetired()) {
            dropIntake();
        }
        if (intake == null) {
            connection.destinations().prepare(source);
            intake = new PullIntake(connection, source);
            holdings.renewal.start();
        }
        return intake;
    }

    private void dropIntake() {
        if (intake != null) {
            intake.letGo(1);
            intake = null;
        }
    }
}

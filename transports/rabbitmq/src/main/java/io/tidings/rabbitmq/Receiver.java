package io.tidings.rabbitmq;

import io.tidings.spi.Delivery;
import io.tidings.spi.IMessageReceiver;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Hands out messages when asked. While nobody asks and nothing is unsettled it lets go of its intake, so that it does
 * not keep an ordered source from other consumers.
 */
final class Receiver implements IMessageReceiver {
    private static final Duration IDLE = Duration.ofSeconds(2);

    private final Outlet outlet = new Outlet(null);
    private final Function<Outlet, Intake> opener;
    private final Future<?> idleCheck;
    /** Held throughout a receive. */
    private final ReentrantLock receiving = new ReentrantLock();

    private volatile @Nullable Intake intake;
    private volatile long lastUsed = System.nanoTime();
    private volatile boolean closed;

    Receiver(Function<Outlet, Intake> opener, Threads threads) {
        this.opener = opener;
        intake = opener.apply(outlet);
        idleCheck = threads.every(IDLE.dividedBy(2), () -> {
            if (isIdle()) {
                threads.run(this::releaseIfIdle);
            }
        });
    }

    @Override
    public List<Delivery> receive(int maxMessages, long maxBytes, Duration wait) {
        receiving.lock();
        try {
            if (closed) {
                return List.of();
            }
            Intake current = intake;
            if (current == null) {
                outlet.withdraw();
                current = opener.apply(outlet);
                intake = current;
            }
            if (current.isOpen()) {
                current.fill(maxMessages, maxBytes, wait);
            }
            return outlet.take(maxMessages, maxBytes);
        } finally {
            lastUsed = System.nanoTime();
            receiving.unlock();
        }
    }

    @Override
    public void wakeUp() {
        outlet.wakeUp();
    }

    @Override
    public void close() {
        closed = true;
        idleCheck.cancel(false);
        wakeUp();
        receiving.lock();
        try {
            release();
        } finally {
            receiving.unlock();
        }
    }

    private boolean isIdle() {
        Intake current = intake;
        return current != null
                && (current instanceof OrderedIntake || outlet.waiting() > 0)
                && !receiving.isLocked()
                && !outlet.hasUnsettled()
                && System.nanoTime() - lastUsed > IDLE.toNanos();
    }

    private void releaseIfIdle() {
        if (receiving.tryLock()) {
            try {
                if (!outlet.hasUnsettled()) {
                    release();
                }
            } finally {
                receiving.unlock();
            }
        }
    }

    private void release() {
        Intake current = intake;
        intake = null;
        if (current != null) {
            current.close();
        }
    }
}

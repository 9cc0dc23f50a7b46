package io.tidings.core.loop;

import io.tidings.DestinationDeclaration;
import io.tidings.core.host.Deadline;
import io.tidings.spi.Delivery;
import io.tidings.spi.IDeliverySink;
import io.tidings.spi.IMessageFeed;
import io.tidings.spi.ISupportsPush;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** An intake that the broker streams into. Its lock guards what has arrived. */
final class PushIntake extends Intake implements IDeliverySink {
    /** A feed that is full sends nothing, so the loop must come back by itself to widen it. */
    private static final Duration LONGEST_WAIT_WHEN_BUSY = Duration.ofMillis(100);

    private final IMessageFeed feed;
    private final int narrowest;
    private int window;
    private boolean cameEmpty;
    private List<Delivery> arrived = new ArrayList<>();
    private @Nullable RuntimeException failure;
    private boolean woken;

    PushIntake(ISupportsPush transport, DestinationDeclaration source, int window) {
        this.window = window;
        this.narrowest = window;
        this.feed = transport.openFeed(source, window, this);
    }

    @Override
    public synchronized void accept(Delivery delivery) {
        arrived.add(delivery);
        if (arrived.size() == 1) {
            notifyAll();
        }
    }

    @Override
    public synchronized void fail(RuntimeException cause) {
        failure = cause;
        notifyAll();
    }

    @Override
    List<Delivery> take(Demand demand, Duration wait) {
        // Resizing is a round trip, so a small difference is put up with unless it leaves the feed standing still.
        int wanted = demand.window();
        boolean full = demand.window() - demand.messages() >= window;
        boolean stalled = full && wanted > window && (cameEmpty || wanted - window > window / 4);
        if (wanted >= window * 2 || wanted * 2 <= window || stalled) {
            resize(wanted);
        }
        // After a burst it comes back too, to narrow the feed before slower messages can pile up in it.
        boolean idle = demand.messages() == demand.window() && window <= 2 * narrowest;
        List<Delivery> taken = await(
                Deadline.after(idle || wait.compareTo(LONGEST_WAIT_WHEN_BUSY) < 0 ? wait : LONGEST_WAIT_WHEN_BUSY));
        cameEmpty = taken.isEmpty();
        return taken;
    }

    @Override
    List<Delivery> halt() {
        resize(0);
        return await(Deadline.after(Duration.ZERO));
    }

    @Override
    boolean isPushed() {
        return true;
    }

    @Override
    synchronized void wakeUp() {
        woken = true;
        notifyAll();
    }

    @Override
    void closeTransportSide() {
        feed.close();
    }

    private void resize(int wanted) {
        if (wanted != window) {
            feed.resize(wanted);
            window = wanted;
        }
    }

    private synchronized List<Delivery> await(Deadline deadline) {
        try {
            while (arrived.isEmpty() && failure == null && !woken && !deadline.hasPassed()) {
                TimeUnit.NANOSECONDS.timedWait(this, deadline.remaining().toNanos());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        if (failure != null) {
            throw failure;
        }
        woken = false;
        List<Delivery> taken = arrived;
        arrived = new ArrayList<>();
        return taken;
    }
}

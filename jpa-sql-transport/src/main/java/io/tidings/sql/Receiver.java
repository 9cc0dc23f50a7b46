package io.tidings.sql;

import io.tidings.Address;
import io.tidings.spi.Delivery;
import io.tidings.spi.IMessageReceiver;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** Claims from one source. It asks the database only when a wake-up, the poller or its last claim gives it a reason. */
final class Receiver implements IMessageReceiver {
    /** A caller that comes back within this time is taken to go on with the same wait. */
    private static final long SAME_WAIT = TimeUnit.MILLISECONDS.toNanos(20);

    /** For this long a source is taken to exist still, so that a busy receiver's empty claims stay cheap. */
    private static final long TRUST = TimeUnit.MILLISECONDS.toNanos(250);

    private final Receivers node;
    private final Address.Source source;
    private final long sourceId;
    private final Alarm alarm = new Alarm();
    private final Bookmark bookmark = new Bookmark();
    private final Set<Receipt> held = ConcurrentHashMap.newKeySet();
    private final AtomicBoolean woken = new AtomicBoolean();
    private final AtomicBoolean closed = new AtomicBoolean();
    private long foundAt = System.nanoTime() - 2 * TRUST;
    private long returnedAt = System.nanoTime() - 2 * SAME_WAIT;

    /** The receipt that the core sees. */
    record Handle(Receiver receiver, Receipt receipt) {
        static Handle of(Delivery delivery) {
            if (delivery.receipt() instanceof Handle handle) {
                return handle;
            }
            throw new IllegalArgumentException(
                    "The delivery from " + delivery.source() + " is not the SQL transport's.");
        }

        /** Makes closing the receiver give the message back. */
        void hold() {
            receiver.held.add(receipt);
        }

        void letGo() {
            receiver.held.remove(receipt);
        }
    }

    Receiver(Receivers node, Address.Source source) {
        this.node = node;
        this.source = source;
        this.sourceId = Fingerprints.of(source);
    }

    @Override
    public List<Delivery> receive(int maxMessages, long maxBytes, Duration wait) {
        long start = System.nanoTime();
        long waitNanos = TimeUnit.NANOSECONDS.convert(wait);
        if (wait.isZero() || start - returnedAt > SAME_WAIT) {
            alarm.ringIn(0);
        }
        try {
            while (!closed.get()) {
                boolean rang = alarm.sleep(waitNanos - (System.nanoTime() - start));
                boolean stopping =
                        woken.getAndSet(false) || Thread.currentThread().isInterrupted();
                if (closed.get() || (stopping && !wait.isZero())) {
                    alarm.ringIn(0); // it may have rung for a message as well
                    break;
                }
                List<Delivery> deliveries = rang ? look(maxMessages, maxBytes) : List.of();
                boolean over = System.nanoTime() - start >= waitNanos;
                if (deliveries.isEmpty() && over && bookmark.hasSkipped()) {
                    bookmark.forget(); // "nothing" must be true
                    deliveries = look(maxMessages, maxBytes);
                }
                if (over || !deliveries.isEmpty()) {
                    return deliveries;
                }
            }
            return List.of();
        } finally {
            returnedAt = System.nanoTime();
        }
    }

    @Override
    public void wakeUp() {
        woken.set(true);
        alarm.ringIn(0);
    }

    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            alarm.ringIn(0);
            node.closed(this);
            freeHeld();
        }
    }

    long sourceId() {
        return sourceId;
    }

    Address.Source source() {
        return source;
    }

    Alarm alarm() {
        return alarm;
    }

    /** Looks again from a time at which a row has just become claimable. */
    void lookFrom(long time) {
        bookmark.rewind(time);
        alarm.ringIn(0);
    }

    /** Claims until it has a message or nothing is due, since a claim can be used up by turns or lose a race. */
    private List<Delivery> look(int maxMessages, long maxBytes) {
        Claim claim = null;
        try {
            do {
                claim = node.claim(this, maxMessages, maxBytes, bookmark);
            } while (claim.messages().isEmpty() && claim.nextLook() == 0 && !closed.get() && !woken.get());
        } finally {
            alarm.ringIn(claim == null ? 0 : TimeUnit.MICROSECONDS.toNanos(claim.nextLook()));
        }
        if (claim.messages().isEmpty() && System.nanoTime() - foundAt > TRUST) {
            node.requireSource(source);
            foundAt = System.nanoTime();
        }
        List<Delivery> deliveries = new ArrayList<>(claim.messages().size());
        for (Claim.Leased leased : claim.messages()) {
            Receipt receipt = leased.receipt();
            held.add(receipt);
            deliveries.add(new Delivery(source, leased.envelope(), receipt.deliveries(), new Handle(this, receipt)));
        }
        if (closed.get()) {
            freeHeld();
            deliveries.clear();
        }
        return deliveries;
    }

    private void freeHeld() {
        List<Receipt> receipts = List.copyOf(held);
        receipts.forEach(held::remove);
        node.free(sourceId, receipts);
    }
}

package io.tidings.memory;

import io.tidings.DeadLetter;
import io.tidings.spi.Delivery;
import io.tidings.spi.Envelope;
import io.tidings.spi.ITransaction;
import io.tidings.spi.ITransportContext;
import io.tidings.spi.Parking;
import io.tidings.spi.Redelivery;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;

/** Ends and extends leases. Each method returns the deliveries that were stale. */
final class Settlements {
    private final MemoryBroker broker;
    private final ITransportContext context;

    private interface Settlement<T> {
        void apply(T item, Lease lease, Instant now);
    }

    Settlements(MemoryBroker broker, ITransportContext context) {
        this.broker = broker;
        this.context = context;
    }

    List<Delivery> complete(List<Delivery> deliveries) {
        ITransaction transaction = context.transaction().orElse(null);
        if (transaction == null) {
            return settle(deliveries, (delivery, lease, now) -> remove(lease, now));
        }
        List<Delivery> held = new ArrayList<>();
        transaction.afterCommit(() -> settle(held, (delivery, lease, now) -> remove(lease, now)));
        transaction.afterRollback(() -> settle(held, (delivery, lease, now) -> lease.receiver.unpin(lease)));
        return settle(deliveries, (delivery, lease, now) -> {
            lease.pinned = true;
            held.add(delivery);
        });
    }

    List<Delivery> abandon(List<Delivery> deliveries) {
        // Each goes to the front, so the last goes first.
        return settle(deliveries.reversed(), (delivery, lease, now) -> {
            // A shutdown may give up on a handler whose transaction is committing.
            if (!lease.pinned) {
                lease.receiver.end(lease);
                lease.message.deliveries--;
                lease.receiver.buffer.putBack(lease.message);
            }
        });
    }

    List<Delivery> redeliver(List<Redelivery> redeliveries) {
        return settle(redeliveries, Redelivery::delivery, (redelivery, lease, now) -> {
            lease.receiver.end(lease);
            lease.message.envelope = redelivery.envelope();
            lease.message.deliveries = 0;
            lease.message.due = now.plus(redelivery.delay());
            lease.receiver.buffer.place(lease.message, now);
        });
    }

    List<Delivery> renewLocks(List<Delivery> deliveries) {
        return settle(deliveries, (delivery, lease, now) -> lease.receiver.renew(lease));
    }

    List<Delivery> deadLetter(List<Parking> parkings) {
        return settle(parkings, Parking::delivery, (parking, lease, now) -> {
            Buffer buffer = lease.receiver.buffer;
            Envelope envelope = parking.envelope();
            String entryId = UUID.randomUUID().toString();
            buffer.deadLetters.put(
                    entryId,
                    new DeadLetter(entryId, buffer.source, now, Map.copyOf(envelope.headers()), envelope.body()));
            remove(lease, now);
        });
    }

    private List<Delivery> settle(List<Delivery> deliveries, Settlement<Delivery> settlement) {
        return settle(deliveries, Function.identity(), settlement);
    }

    /** Applies a settlement to each item whose lease is live, and returns the other deliveries. */
    private <T> List<Delivery> settle(List<T> items, Function<T, Delivery> deliveryOf, Settlement<T> settlement) {
        return broker.locked(() -> {
            Instant now = context.clock().instant();
            List<Delivery> stale = new ArrayList<>();
            for (T item : items) {
                Delivery delivery = deliveryOf.apply(item);
                if (delivery.receipt() instanceof Lease lease && lease.isLive()) {
                    settlement.apply(item, lease, now);
                } else {
                    stale.add(delivery);
                }
            }
            broker.roomFreed.signalAll();
            return stale;
        });
    }

    private static void remove(Lease lease, Instant now) {
        lease.receiver.end(lease);
        lease.receiver.buffer.remove(lease.message, now);
    }
}

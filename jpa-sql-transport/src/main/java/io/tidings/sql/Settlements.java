package io.tidings.sql;

import io.tidings.spi.Delivery;
import io.tidings.spi.ITransportContext;
import io.tidings.spi.Parking;
import io.tidings.spi.Redelivery;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Ends and extends leases. Each method returns the deliveries that were stale. */
final class Settlements {
    private final ITransportContext context;
    private final Database database;
    private final Supplier<IDialect> dialect;
    private final Wakeups wakeups;

    Settlements(ITransportContext context, Database database, Supplier<IDialect> dialect, Wakeups wakeups) {
        this.context = context;
        this.database = database;
        this.dialect = dialect;
        this.wakeups = wakeups;
    }

    List<Delivery> complete(List<Delivery> deliveries) {
        return end(deliveries, Receipt::keyed, session -> dialect.get().complete(session, receipts(deliveries)));
    }

    List<Delivery> abandon(List<Delivery> deliveries) {
        List<Release> releases =
                receipts(deliveries).stream().map(Release::uncounted).toList();
        return end(deliveries, receipt -> true, session -> dialect.get().release(session, releases));
    }

    List<Delivery> redeliver(List<Redelivery> redeliveries) {
        List<Delivery> deliveries =
                redeliveries.stream().map(Redelivery::delivery).toList();
        List<Release> releases = redeliveries.stream()
                .map(redelivery ->
                        Release.retry(Receiver.Handle.of(redelivery.delivery()).receipt(), redelivery))
                .toList();
        List<Delivery> stale =
                end(deliveries, receipt -> false, session -> dialect.get().release(session, releases));
        // So that receivers learn when to wake for them.
        deliveries.stream().findAny().ifPresent(any -> wakeups.signal(Fingerprints.of(any.source())));
        return stale;
    }

    List<Delivery> park(List<Parking> parkings) {
        List<Delivery> deliveries = parkings.stream().map(Parking::delivery).toList();
        return end(deliveries, Receipt::keyed, session -> {
            session.begin();
            BitSet stale = dialect.get().complete(session, receipts(deliveries));
            DeadLetters.add(
                    session,
                    IntStream.range(0, parkings.size())
                            .filter(i -> !stale.get(i))
                            .mapToObj(parkings::get)
                            .toList());
            return stale;
        });
    }

    List<Delivery> renew(List<Delivery> deliveries) {
        if (deliveries.isEmpty()) {
            return List.of();
        }
        List<Delivery> stale =
                select(deliveries, database.run(session -> dialect.get().renew(session, receipts(deliveries))));
        stale.stream().map(Receiver.Handle::of).forEach(Receiver.Handle::letGo);
        return stale;
    }

    /** {@code leavesWork} says whether settling a receipt makes a row claimable at the place where its message was. */
    private List<Delivery> end(List<Delivery> deliveries, Predicate<Receipt> leavesWork, IWork<BitSet> settlement) {
        if (deliveries.isEmpty()) {
            return List.of();
        }
        List<Receiver.Handle> handles =
                deliveries.stream().map(Receiver.Handle::of).toList();
        BitSet stale = database.run(settlement);
        // Also before a commit: a receiver that closes meanwhile must not wait for the transaction's locks.
        handles.forEach(Receiver.Handle::letGo);
        context.transaction()
                .ifPresent(transaction -> transaction.afterRollback(() -> IntStream.range(0, handles.size())
                        .filter(i -> !stale.get(i))
                        .forEach(i -> handles.get(i).hold())));

        Map<Receiver, Long> earliest = new HashMap<>();
        for (Receiver.Handle handle : handles) {
            if (leavesWork.test(handle.receipt())) {
                earliest.merge(handle.receiver(), handle.receipt().dueAt(), Math::min);
            }
        }
        earliest.forEach((receiver, time) -> {
            database.afterCommit(() -> receiver.lookFrom(time));
            wakeups.signal(receiver.sourceId());
        });
        return select(deliveries, stale);
    }

    private static List<Receipt> receipts(List<Delivery> deliveries) {
        return deliveries.stream()
                .map(delivery -> Receiver.Handle.of(delivery).receipt())
                .toList();
    }

    private static List<Delivery> select(List<Delivery> deliveries, BitSet positions) {
        return positions.stream().mapToObj(deliveries::get).toList();
    }
}

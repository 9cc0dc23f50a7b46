package io.tidings.rabbitmq;

import io.tidings.spi.Delivery;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** Ties a delivery to the intake that made it, and lets it be settled once. */
final class Receipt {
    final Intake intake;
    /** What the intake knows the message by. */
    final long number;

    private final AtomicBoolean claimed = new AtomicBoolean();

    Receipt(Intake intake, long number) {
        this.intake = intake;
        this.number = number;
    }

    static Receipt of(Delivery delivery) {
        return (Receipt) delivery.receipt();
    }

    /**
     * Runs an action on the items whose deliveries are still held, an intake at a time, and returns the deliveries of
     * the others. If the action throws, its items can be settled again.
     */
    static <T> List<Delivery> settle(
            List<T> items, Function<T, Delivery> deliveryOf, BiConsumer<Intake, List<T>> action) {
        List<Delivery> stale = new ArrayList<>();
        Map<Intake, List<T>> claims = new HashMap<>(2);
        for (T item : items) {
            Delivery delivery = deliveryOf.apply(item);
            if (delivery.receipt() instanceof Receipt receipt
                    && receipt.intake.isOpen()
                    && receipt.claimed.compareAndSet(false, true)) {
                claims.computeIfAbsent(receipt.intake, intake -> new ArrayList<>(items.size()))
                        .add(item);
            } else {
                stale.add(delivery);
            }
        }
        try {
            for (Iterator<Map.Entry<Intake, List<T>>> rest = claims.entrySet().iterator(); rest.hasNext(); ) {
                Map.Entry<Intake, List<T>> claim = rest.next();
                action.accept(claim.getKey(), claim.getValue());
                long bytes = claim.getValue().stream()
                        .map(deliveryOf)
                        .mapToLong(Outlet::size)
                        .sum();
                claim.getKey().outlet.settled(claim.getValue().size(), bytes);
                rest.remove();
            }
        } finally {
            claims.values().stream()
                    .flatMap(List::stream)
                    .forEach(item -> of(deliveryOf.apply(item)).claimed.set(false));
        }
        return stale;
    }
}

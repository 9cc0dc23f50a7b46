package io.tidings.rabbitmq;

import static java.util.Objects.requireNonNull;

import io.tidings.Address;
import io.tidings.spi.Delivery;
import io.tidings.spi.Redelivery;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Consumes an unordered source, beside any number of other consumers. A receipt's number is the delivery tag. */
final class CompetingIntake extends Intake {
    /** Long enough for the core to have seen the large bodies, and made its window smaller. */
    private static final Duration SHED_FOR = Duration.ofMillis(500);

    private final Target queue;
    private final ConsumerChannel channel;
    /** Guards itself. */
    private final List<Arrival> toCopy = new ArrayList<>();

    /** The tags of messages that there was no room for. Guards itself. */
    private final List<Long> shed = new ArrayList<>();

    private @Nullable String consumer;

    CompetingIntake(Broker broker, Address.Source source, Outlet outlet) {
        super(broker, source, outlet);
        queue = Target.of(source);
        channel = broker.openChannel(source, queue.name(), this::fail);
    }

    /** A quorum queue has a prefetch per consumer and no other, so each window is a new consumer. */
    @Override
    public synchronized void resize(int window) {
        if (!isOpen()) {
            return;
        }
        int before = outlet.resize(window);
        if (window == before) {
            return;
        }
        cancel();
        // Without copies, the same messages would go back each time, and be counted each time.
        if (window < before && broker.publisher().isReady()) {
            abandon(outlet.withdraw());
        }
        if (window > 0) {
            consumer = channel.consume(window, this::arrive);
        }
    }

    /** Asks for one message at a time, so that a receiver holds none that it was not asked for. */
    @Override
    void fill(int maxMessages, long maxBytes, Duration wait) {
        for (long bytes = 0; outlet.waiting() < maxMessages && (bytes == 0 || bytes < maxBytes); ) {
            Arrival arrival = channel.get().orElse(null);
            if (arrival == null) {
                break;
            } else if (needsCopy(arrival)) {
                replace(List.of(arrival));
            } else {
                offer(arrival);
                bytes += arrival.envelope().body().length;
            }
        }
        if (outlet.waiting() == 0 && !wait.isZero()) {
            String waiter = channel.consume(1, this::arrive);
            try {
                outlet.await(wait);
            } finally {
                if (isOpen()) {
                    channel.cancel(waiter);
                }
            }
        }
    }

    @Override
    void complete(List<Delivery> deliveries) {
        channel.acknowledge(tags(deliveries));
    }

    /**
     * The broker counts a message that goes back. That is harmless once, and keeps its place in the queue. Where it
     * would make the core suspect the message, or charge it an attempt, a copy with the same count goes to the tail.
     */
    @Override
    void abandon(List<Delivery> deliveries) {
        boolean canCopy = broker.publisher().isReady();
        Map<Boolean, List<Delivery>> byCopying = deliveries.stream()
                .collect(Collectors.partitioningBy(
                        delivery -> canCopy && (delivery.count() > 1 || isIsolated(delivery.envelope()))));
        List<Delivery> copied = requireNonNull(byCopying.get(true));
        replace(
                tags(copied),
                copied.stream()
                        .map(delivery -> Parcel.counted(delivery.envelope(), delivery.count()))
                        .toList());
        channel.giveBack(tags(requireNonNull(byCopying.get(false))));
    }

    @Override
    void redeliver(List<Redelivery> redeliveries) {
        replace(
                tags(redeliveries.stream().map(Redelivery::delivery).toList()),
                redeliveries.stream()
                        .map(redelivery -> Parcel.of(redelivery.envelope(), redelivery.delay()))
                        .toList());
    }

    @Override
    synchronized void tidyUp() {
        cancel();
        abandon(outlet.withdraw());
        channel.awaitAcknowledged(this::offer);
        abandon(outlet.withdraw());
    }

    @Override
    void closeChannels() {
        channel.close();
    }

    private void cancel() {
        if (consumer != null) {
            channel.cancelWhenStill(consumer);
            consumer = null;
        }
    }

    private void arrive(Arrival arrival) {
        if (outlet.isFull()) {
            shed(arrival.tag());
            return;
        }
        if (!needsCopy(arrival) || !isOpen()) {
            offer(arrival);
            return;
        }
        synchronized (toCopy) {
            toCopy.add(arrival);
            if (toCopy.size() == 1) {
                broker.threads().run(this::copyWaiting);
            }
        }
    }

    /** When large bodies follow small ones, a whole window of them is on its way. Only their tags are kept, and they go back. */
    private void shed(long tag) {
        synchronized (shed) {
            shed.add(tag);
            if (shed.size() == 1) {
                broker.threads().runAfter(SHED_FOR, this::giveBackShed);
            }
        }
    }

    private void giveBackShed() {
        List<Long> tags;
        synchronized (shed) {
            tags = List.copyOf(shed);
            shed.clear();
        }
        channel.giveBack(tags);
    }

    /** During an alarm messages run as they are, since only consuming them ends it. */
    private boolean needsCopy(Arrival arrival) {
        return arrival.needsFreshCopy() && broker.publisher().isReady();
    }

    private void offer(Arrival arrival) {
        outlet.offer(delivery(arrival.envelope(), arrival.count(), arrival.tag()));
    }

    /** Arrivals stay listed while they are copied, so one such task runs at a time and they keep their order. */
    private void copyWaiting() {
        try {
            for (List<Arrival> batch = nextToCopy(0); !batch.isEmpty() && isOpen(); batch = nextToCopy(batch.size())) {
                replace(batch);
            }
        } catch (RuntimeException e) {
            fail(e);
        }
    }

    private List<Arrival> nextToCopy(int copied) {
        synchronized (toCopy) {
            toCopy.subList(0, copied).clear();
            return List.copyOf(toCopy);
        }
    }

    private void replace(List<Arrival> arrivals) {
        replace(
                arrivals.stream().map(Arrival::tag).toList(),
                arrivals.stream()
                        .map(arrival -> Parcel.counted(arrival.envelope(), arrival.count()))
                        .toList());
    }

    private void replace(List<Long> tags, List<Parcel> copies) {
        broker.publisher().publish(source, queue, copies);
        channel.acknowledge(tags);
    }

    private static List<Long> tags(List<Delivery> deliveries) {
        return deliveries.stream().map(delivery -> Receipt.of(delivery).number).toList();
    }
}

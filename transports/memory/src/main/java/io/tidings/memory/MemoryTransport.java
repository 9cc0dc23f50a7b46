package io.tidings.memory;

import static java.util.Objects.requireNonNull;

import io.tidings.Address;
import io.tidings.DeadLetter;
import io.tidings.DeadLetterQuery;
import io.tidings.DestinationDeclaration;
import io.tidings.Limits;
import io.tidings.SourceStatus;
import io.tidings.spi.Delivery;
import io.tidings.spi.Envelope;
import io.tidings.spi.IDeliverySink;
import io.tidings.spi.IJobRuntimeStore;
import io.tidings.spi.IMessageFeed;
import io.tidings.spi.IMessageTransport;
import io.tidings.spi.ISupportsBacklogMove;
import io.tidings.spi.ISupportsDeadLetter;
import io.tidings.spi.ISupportsDeduplication;
import io.tidings.spi.ISupportsDelayedDelivery;
import io.tidings.spi.ISupportsInspection;
import io.tidings.spi.ISupportsJobs;
import io.tidings.spi.ISupportsLockRenewal;
import io.tidings.spi.ISupportsOrdering;
import io.tidings.spi.ISupportsPriority;
import io.tidings.spi.ISupportsProvisioning;
import io.tidings.spi.ISupportsPull;
import io.tidings.spi.ISupportsPush;
import io.tidings.spi.ISupportsRedeliveryDelay;
import io.tidings.spi.ISupportsScheduling;
import io.tidings.spi.ISupportsTransactions;
import io.tidings.spi.ITransaction;
import io.tidings.spi.ITransportContext;
import io.tidings.spi.OutgoingMessage;
import io.tidings.spi.Parking;
import io.tidings.spi.Redelivery;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One application's view of a {@link MemoryBroker}. */
final class MemoryTransport
        implements IMessageTransport,
                ISupportsPull,
                ISupportsPush,
                ISupportsProvisioning,
                ISupportsDelayedDelivery,
                ISupportsRedeliveryDelay,
                ISupportsScheduling,
                ISupportsLockRenewal,
                ISupportsDeadLetter,
                ISupportsDeduplication,
                ISupportsOrdering,
                ISupportsPriority,
                ISupportsInspection,
                ISupportsBacklogMove,
                ISupportsJobs,
                ISupportsTransactions {
    private final ITransportContext context;
    private final MemorySettings settings;
    private final IJobRuntimeStore jobStore;
    private final Set<MemoryReceiver> receivers = ConcurrentHashMap.newKeySet();
    private final Set<Address.Source> temporary = ConcurrentHashMap.newKeySet();

    /** Made on first use, as the broker may be a bean, and those cannot be looked up when a transport is created. */
    private volatile @Nullable Link link;

    private record Link(MemoryBroker broker, Intake intake) {}

    private interface Settlement<T> {
        void apply(T item, Lease lease, Instant now);
    }

    MemoryTransport(ITransportContext context, MemorySettings settings) {
        this.context = context;
        this.settings = settings;
        this.jobStore = new MemoryJobStore(context, settings.lockDuration(), this::broker);
    }

    @Override
    public synchronized void connect() {
        if (link == null) {
            MemoryBroker broker = context.bean(MemoryBroker.class).orElseGet(MemoryBroker::new);
            link = new Link(broker, new Intake(broker, context, settings));
        }
    }

    @Override
    public boolean isDurable() {
        return false;
    }

    @Override
    public long maxMessageSize(Address destination) {
        return Integer.MAX_VALUE;
    }

    @Override
    public Duration maxDeliveryDelay(Address destination) {
        return Limits.MAX_DURATION;
    }

    @Override
    public Duration maxRedeliveryDelay(Address.Source source) {
        return Limits.MAX_DURATION;
    }

    @Override
    public Duration lockDuration(Address.Source source) {
        return settings.lockDuration();
    }

    @Override
    public void ensure(List<DestinationDeclaration> declarations) {
        for (DestinationDeclaration declaration : declarations) {
            broker().change(() -> broker().create(declaration.address(), now()));
            if (declaration.temporary()) {
                temporary.add(declaration.source());
            }
        }
    }

    @Override
    public List<String> validate(List<DestinationDeclaration> declarations) {
        return broker().locked(() -> declarations.stream()
                .filter(declaration -> !broker().exists(declaration.address()))
                .map(declaration -> "The " + declaration.address() + " does not exist.")
                .toList());
    }

    @Override
    public void delete(Address.Source source) {
        broker().change(() -> broker().delete(source));
        temporary.remove(source);
    }

    @Override
    public void send(Address destination, List<OutgoingMessage> messages) {
        link().intake().send(destination, messages);
    }

    @Override
    public String schedule(Address destination, OutgoingMessage message, Instant due) {
        return link().intake().schedule(destination, message, due);
    }

    @Override
    public boolean cancel(String token) {
        return link().intake().cancel(token);
    }

    @Override
    public MemoryReceiver openReceiver(DestinationDeclaration source) {
        return broker().locked(() -> {
            Buffer buffer = broker().buffer(source.source());
            MemoryReceiver receiver =
                    new MemoryReceiver(broker(), buffer, context.clock(), settings.lockDuration(), receivers::remove);
            buffer.receivers.add(receiver);
            receivers.add(receiver);
            buffer.changed.signalAll();
            return receiver;
        });
    }

    @Override
    public IMessageFeed openFeed(DestinationDeclaration source, int window, IDeliverySink sink) {
        return MemoryFeed.start(openReceiver(source), window, sink, context.threads());
    }

    @Override
    public List<Delivery> complete(List<Delivery> deliveries) {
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

    @Override
    public List<Delivery> abandon(List<Delivery> deliveries) {
        // Each goes to the front, so the last goes first.
        List<Delivery> reversed = new ArrayList<>(deliveries);
        Collections.reverse(reversed);
        return settle(reversed, (delivery, lease, now) -> {
            // A shutdown may give up on a handler whose transaction is committing.
            if (!lease.pinned) {
                lease.receiver.end(lease);
                lease.message.deliveries--;
                lease.receiver.buffer.putBack(lease.message);
            }
        });
    }

    @Override
    public List<Delivery> redeliver(List<Redelivery> redeliveries) {
        return settle(redeliveries, Redelivery::delivery, (redelivery, lease, now) -> {
            lease.receiver.end(lease);
            lease.message.envelope = redelivery.envelope();
            lease.message.deliveries = 0;
            lease.message.due = now.plus(redelivery.delay());
            lease.receiver.buffer.place(lease.message, now);
        });
    }

    @Override
    public List<Delivery> renewLocks(List<Delivery> deliveries) {
        return settle(deliveries, (delivery, lease, now) -> lease.receiver.renew(lease));
    }

    @Override
    public List<Delivery> deadLetter(List<Parking> parkings) {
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

    @Override
    public List<DeadLetter> listDeadLetters(DeadLetterQuery query, Set<Address.Source> known) {
        return matches(query).skip(query.offset()).limit(query.limit()).toList();
    }

    @Override
    public long countDeadLetters(DeadLetterQuery query, Set<Address.Source> known) {
        return matches(query).count();
    }

    @Override
    public int replayDeadLetters(List<DeadLetter> letters) {
        return unpark(letters, (buffer, letter) -> {
            Instant now = now();
            buffer.add(new Stored(Envelope.replayOf(letter), now, null), now);
        });
    }

    @Override
    public int deleteDeadLetters(List<DeadLetter> letters) {
        return unpark(letters, (buffer, letter) -> broker().roomFreed.signalAll());
    }

    @Override
    public List<SourceStatus> inspect(Set<Address.Source> known) {
        return broker().locked(() -> broker().buffers().stream()
                .filter(buffer -> known.contains(buffer.source) || !temporary.contains(buffer.source))
                .map(buffer -> buffer.status(now()))
                .toList());
    }

    @Override
    public long moveBacklog(Address.Source from, Address.Source to) {
        return broker().locked(() -> {
            Instant now = now();
            Buffer target = broker().buffer(to);
            List<Stored> moved = broker().buffer(from).drain(now);
            moved.forEach(message -> target.add(message, now));
            broker().roomFreed.signalAll();
            return moved.size();
        });
    }

    @Override
    public IJobRuntimeStore jobStore() {
        return jobStore;
    }

    @Override
    public void close() {
        Link open = link;
        if (open != null) {
            open.intake().close();
            receivers.forEach(MemoryReceiver::close);
            temporary.forEach(this::delete);
        }
    }

    private List<Delivery> settle(List<Delivery> deliveries, Settlement<Delivery> settlement) {
        return settle(deliveries, Function.identity(), settlement);
    }

    /** Applies a settlement to each item whose lease is live, and returns the other deliveries. */
    private <T> List<Delivery> settle(List<T> items, Function<T, Delivery> deliveryOf, Settlement<T> settlement) {
        MemoryBroker broker = broker();
        return broker.locked(() -> {
            Instant now = now();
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

    /** Filters a copy, so that a text search does not hold the lock. */
    private Stream<DeadLetter> matches(DeadLetterQuery query) {
        List<DeadLetter> all = broker().locked(() -> broker().buffers().stream()
                .flatMap(buffer -> buffer.deadLetters.values().stream())
                .toList());
        return all.stream().filter(query::matches);
    }

    private int unpark(List<DeadLetter> letters, BiConsumer<Buffer, DeadLetter> then) {
        return broker().locked(() -> {
            int count = 0;
            for (DeadLetter letter : letters) {
                Buffer buffer = broker().find(letter.source());
                DeadLetter parked = buffer == null ? null : buffer.deadLetters.remove(letter.entryId());
                if (buffer != null && parked != null) {
                    then.accept(buffer, parked);
                    count++;
                }
            }
            return count;
        });
    }

    private Link link() {
        if (link == null) {
            connect();
        }
        return requireNonNull(link);
    }

    private MemoryBroker broker() {
        return link().broker();
    }

    private Instant now() {
        return context.clock().instant();
    }
}

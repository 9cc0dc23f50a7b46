package io.tidings.memory;

import static java.util.Objects.requireNonNull;

import io.tidings.Address;
import io.tidings.DeadLetter;
import io.tidings.DeadLetterQuery;
import io.tidings.DestinationDeclaration;
import io.tidings.Limits;
import io.tidings.SourceStatus;
import io.tidings.spi.Delivery;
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
import io.tidings.spi.ITransportContext;
import io.tidings.spi.OutgoingMessage;
import io.tidings.spi.Parking;
import io.tidings.spi.Redelivery;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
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

    private record Link(MemoryBroker broker, Intake intake, Settlements settlements, DeadLetters deadLetters) {}

    MemoryTransport(ITransportContext context, MemorySettings settings) {
        this.context = context;
        this.settings = settings;
        this.jobStore = new MemoryJobStore(context, settings.lockDuration(), this::broker);
    }

    @Override
    public synchronized void connect() {
        if (link == null) {
            MemoryBroker broker = context.bean(MemoryBroker.class).orElseGet(MemoryBroker::new);
            link = new Link(
                    broker,
                    new Intake(broker, context, settings),
                    new Settlements(broker, context),
                    new DeadLetters(broker, context));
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
        return link().settlements().complete(deliveries);
    }

    @Override
    public List<Delivery> abandon(List<Delivery> deliveries) {
        return link().settlements().abandon(deliveries);
    }

    @Override
    public List<Delivery> redeliver(List<Redelivery> redeliveries) {
        return link().settlements().redeliver(redeliveries);
    }

    @Override
    public List<Delivery> renewLocks(List<Delivery> deliveries) {
        return link().settlements().renewLocks(deliveries);
    }

    @Override
    public List<Delivery> deadLetter(List<Parking> parkings) {
        return link().settlements().deadLetter(parkings);
    }

    @Override
    public List<DeadLetter> listDeadLetters(DeadLetterQuery query, Set<Address.Source> known) {
        return link().deadLetters()
                .matches(query)
                .skip(query.offset())
                .limit(query.limit())
                .toList();
    }

    @Override
    public long countDeadLetters(DeadLetterQuery query, Set<Address.Source> known) {
        return link().deadLetters().matches(query).count();
    }

    @Override
    public int replayDeadLetters(List<DeadLetter> letters) {
        return link().deadLetters().replay(letters);
    }

    @Override
    public int deleteDeadLetters(List<DeadLetter> letters) {
        return link().deadLetters().delete(letters);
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

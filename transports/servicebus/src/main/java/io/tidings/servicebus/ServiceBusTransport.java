package io.tidings.servicebus;

import com.azure.core.credential.TokenCredential;
import io.tidings.Address;
import io.tidings.ConfigurationException;
import io.tidings.DeadLetter;
import io.tidings.DeadLetterQuery;
import io.tidings.DestinationDeclaration;
import io.tidings.Limits;
import io.tidings.SourceStatus;
import io.tidings.spi.Delivery;
import io.tidings.spi.IMessageReceiver;
import io.tidings.spi.IMessageTransport;
import io.tidings.spi.ISupportsDeadLetter;
import io.tidings.spi.ISupportsDeduplication;
import io.tidings.spi.ISupportsDelayedDelivery;
import io.tidings.spi.ISupportsInspection;
import io.tidings.spi.ISupportsLockRenewal;
import io.tidings.spi.ISupportsOrdering;
import io.tidings.spi.ISupportsProvisioning;
import io.tidings.spi.ISupportsPull;
import io.tidings.spi.ISupportsRedeliveryDelay;
import io.tidings.spi.ISupportsScheduling;
import io.tidings.spi.ITransportContext;
import io.tidings.spi.OutgoingMessage;
import io.tidings.spi.Parking;
import io.tidings.spi.Redelivery;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import reactor.core.publisher.Mono;

/** Azure Service Bus, through Microsoft's SDK. */
final class ServiceBusTransport
        implements IMessageTransport,
                ISupportsPull,
                ISupportsLockRenewal,
                ISupportsRedeliveryDelay,
                ISupportsDelayedDelivery,
                ISupportsScheduling,
                ISupportsDeadLetter,
                ISupportsOrdering,
                ISupportsDeduplication,
                ISupportsProvisioning,
                ISupportsInspection {

    private final ServiceBusSettings settings;
    private final ITransportContext context;
    private final BrokerClock clock = new BrokerClock();
    private final Names names;
    private final Connection connection;
    private final Topology topology;
    private final Provisioner provisioner;
    private final Sender sender;
    private final Leases leases;
    private final DeadLetters deadLetters;
    private final Inspector inspector;
    private final Set<BufferedReceiver> receivers = ConcurrentHashMap.newKeySet();
    private final AtomicBoolean closed = new AtomicBoolean();

    ServiceBusTransport(ServiceBusSettings settings, ITransportContext context) {
        this.settings = settings;
        this.context = context;
        names = new Names(context.settings());
        connection = new Connection(settings, this::credential);
        Management management = new Management(settings, this::credential, connection, clock);
        topology = new Topology(settings, names, connection, management);
        provisioner = new Provisioner(settings, names, management, topology);
        sender = new Sender(settings, names, connection, topology, clock);
        leases = new Leases(connection);
        deadLetters = new DeadLetters(settings, names, connection, sender, leases);
        inspector = new Inspector(names, connection, management, clock);
        SdkThreads.retain();
    }

    @Override
    public void connect() {
        connection.verify();
    }

    @Override
    public long maxMessageSize(Address destination) {
        return Batches.capacity(settings.maxMessageSize());
    }

    @Override
    public void send(Address destination, List<OutgoingMessage> messages) {
        sender.send(destination, messages);
    }

    @Override
    public Duration maxDeliveryDelay(Address destination) {
        return Limits.MAX_DURATION;
    }

    @Override
    public String schedule(Address destination, OutgoingMessage message, Instant due) {
        return sender.schedule(destination, message, due);
    }

    @Override
    public boolean cancel(String token) {
        return sender.cancel(token);
    }

    @Override
    public boolean deduplicates(Address destination) {
        return settings.deduplicates() && !(destination instanceof Address.Subscription);
    }

    @Override
    public boolean needsOrderedDestination() {
        return true;
    }

    @Override
    public IMessageReceiver openReceiver(DestinationDeclaration declared) {
        Address.Source source = declared.source();
        Shape shape = topology.consumable(declared);
        BufferedReceiver receiver = shape.sessions()
                ? new SessionReceiver(source, names.entity(source), connection.another(), clock, shape.lockDuration())
                : new MessageReceiver(
                                source,
                                names.entity(source),
                                connection,
                                sender,
                                shape.lockDuration(),
                                settings.maxMessageSize())
                        .open();
        receivers.removeIf(BufferedReceiver::isClosed);
        receivers.add(receiver);
        return receiver;
    }

    @Override
    public List<Delivery> complete(List<Delivery> deliveries) {
        return leases.settle(deliveries, Lease::complete);
    }

    @Override
    public List<Delivery> abandon(List<Delivery> deliveries) {
        return leases.settle(deliveries, Lease::release);
    }

    @Override
    public Duration lockDuration(Address.Source source) {
        return topology.lockDuration(source);
    }

    @Override
    public List<Delivery> renewLocks(List<Delivery> deliveries) {
        return leases.renew(deliveries);
    }

    @Override
    public Duration maxRedeliveryDelay(Address.Source source) {
        return Limits.MAX_DURATION;
    }

    @Override
    public List<Delivery> redeliver(List<Redelivery> redeliveries) {
        return leases.settle(
                redeliveries, Redelivery::delivery, (lease, retry) -> lease.redeliver(retry.envelope(), retry.delay()));
    }

    @Override
    public List<Delivery> deadLetter(List<Parking> parkings) {
        return leases.settle(parkings, Parking::delivery, (lease, parking) -> lease.park(parking.envelope()));
    }

    @Override
    public List<DeadLetter> listDeadLetters(DeadLetterQuery query, Set<Address.Source> known) {
        return deadLetters.list(query, sources(query, known));
    }

    @Override
    public long countDeadLetters(DeadLetterQuery query, Set<Address.Source> known) {
        return deadLetters.count(query, sources(query, known));
    }

    @Override
    public int replayDeadLetters(List<DeadLetter> letters) {
        return deadLetters.replay(letters);
    }

    @Override
    public int deleteDeadLetters(List<DeadLetter> letters) {
        return deadLetters.delete(letters);
    }

    @Override
    public void ensure(List<DestinationDeclaration> declarations) {
        provisioner.ensure(declarations);
    }

    @Override
    public List<String> validate(List<DestinationDeclaration> declarations) {
        return topology.validate(declarations);
    }

    @Override
    public void delete(Address.Source source) {
        provisioner.delete(source);
    }

    @Override
    public List<SourceStatus> inspect(Set<Address.Source> known) {
        return inspector.inspect(
                known,
                receivers.stream()
                        .filter(receiver -> !receiver.isClosed())
                        .map(receiver -> receiver.source)
                        .collect(Collectors.toSet()));
    }

    @Override
    public void close() {
        if (closed.getAndSet(true)) {
            return;
        }
        try {
            receivers.forEach(BufferedReceiver::close);
            provisioner.deleteTemporary();
        } finally {
            connection.close();
            SdkThreads.release();
        }
    }

    private Set<Address.Source> sources(DeadLetterQuery query, Set<Address.Source> known) {
        return query.source() == null ? inspector.sources(known) : Set.of(query.source());
    }

    private TokenCredential credential() {
        TokenCredential bean = context.bean(TokenCredential.class)
                .orElseThrow(() -> new ConfigurationException(
                        "There is no key for %s. Provide a bean of type %s, or set tidings.%s with a SharedAccessKey."
                                .formatted(
                                        settings.connectionString(),
                                        TokenCredential.class.getName(),
                                        ServiceBusSettings.CONNECTION_STRING)));
        // The SDK asks on the connection's only thread, which a credential must not block.
        return request -> Mono.defer(() -> bean.getToken(request))
                .subscribeOn(SdkThreads.BLOCKING)
                .publishOn(SdkThreads.CALLS);
    }
}

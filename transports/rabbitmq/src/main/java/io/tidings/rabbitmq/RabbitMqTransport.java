package io.tidings.rabbitmq;

import io.tidings.Address;
import io.tidings.DeadLetter;
import io.tidings.DeadLetterQuery;
import io.tidings.DestinationDeclaration;
import io.tidings.SendOptions;
import io.tidings.SourceStatus;
import io.tidings.spi.Delivery;
import io.tidings.spi.IDeliverySink;
import io.tidings.spi.IMessageFeed;
import io.tidings.spi.IMessageReceiver;
import io.tidings.spi.IMessageTransport;
import io.tidings.spi.ISupportsDeadLetter;
import io.tidings.spi.ISupportsDelayedDelivery;
import io.tidings.spi.ISupportsInspection;
import io.tidings.spi.ISupportsOrdering;
import io.tidings.spi.ISupportsPriority;
import io.tidings.spi.ISupportsProvisioning;
import io.tidings.spi.ISupportsPull;
import io.tidings.spi.ISupportsPush;
import io.tidings.spi.ISupportsRedeliveryDelay;
import io.tidings.spi.ITransportContext;
import io.tidings.spi.OutgoingMessage;
import io.tidings.spi.Parking;
import io.tidings.spi.Redelivery;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** The transport contract, mapped onto the parts that do the work. */
final class RabbitMqTransport
        implements IMessageTransport,
                ISupportsPull,
                ISupportsPush,
                ISupportsRedeliveryDelay,
                ISupportsDelayedDelivery,
                ISupportsDeadLetter,
                ISupportsPriority,
                ISupportsOrdering,
                ISupportsProvisioning,
                ISupportsInspection {
    private static final Duration INSPECTION_PATIENCE = Duration.ofSeconds(2);

    private final ITransportContext context;
    private final Broker broker;
    private final Delays delays;
    private final Topology topology;
    private final DeadLetters deadLetters;
    private final Set<Intake> intakes = ConcurrentHashMap.newKeySet();

    RabbitMqTransport(ITransportContext context, RabbitMqSettings settings) {
        this.context = context;
        Threads threads = new Threads(context.threads());
        Connections connections = new Connections(context, settings, threads);
        Catalog catalog = new Catalog(connections);
        delays = new Delays(catalog, context.createsTopology());
        broker = new Broker(settings, threads, connections, catalog, new Publisher(connections, delays, threads));
        topology = new Topology(catalog, delays, settings);
        deadLetters = new DeadLetters(broker, topology, context);
    }

    @Override
    public void connect() {
        broker.connections().connect();
        delays.forget();
    }

    @Override
    public long maxMessageSize(Address destination) {
        return broker.settings().maxMessageSize;
    }

    @Override
    public Duration maxDeliveryDelay(Address destination) {
        return DelayLadder.MAX_DELAY;
    }

    @Override
    public Duration maxRedeliveryDelay(Address.Source source) {
        return DelayLadder.MAX_DELAY;
    }

    @Override
    public boolean honoursPriority(Address destination) {
        return broker.settings().hasPriorities(destination);
    }

    @Override
    public boolean needsOrderedDestination() {
        return true;
    }

    @Override
    public void send(Address destination, List<OutgoingMessage> messages) {
        List<Parcel> parcels = new ArrayList<>(messages.size());
        boolean delayed = false;
        boolean prioritized = false;
        for (OutgoingMessage message : messages) {
            parcels.add(Parcel.of(message.envelope(), message.delay()));
            delayed |= !message.delay().isZero();
            prioritized |= message.envelope().priority() != SendOptions.NORMAL_PRIORITY;
        }
        if (delayed || messages.isEmpty()) {
            // Publishing would not find out: the delay queues take a message wherever it is bound for.
            topology.requireExists(destination);
        }
        if (prioritized && destination instanceof Address.Source source && honoursPriority(source)) {
            topology.requirePriorities(source);
        }
        int unroutable = broker.publisher().publish(destination, Target.of(destination), parcels);
        if (unroutable > 0 && destination instanceof Address.Topic topic) {
            context.discarded(topic, unroutable);
        }
    }

    @Override
    public IMessageReceiver openReceiver(DestinationDeclaration source) {
        return open(source, new Outlet(null), 0);
    }

    @Override
    public IMessageFeed openFeed(DestinationDeclaration source, int window, IDeliverySink sink) {
        return open(source, new Outlet(sink), window);
    }

    @Override
    public List<Delivery> complete(List<Delivery> deliveries) {
        return Receipt.settle(deliveries, Function.identity(), Intake::complete);
    }

    @Override
    public List<Delivery> abandon(List<Delivery> deliveries) {
        return Receipt.settle(deliveries, Function.identity(), Intake::abandon);
    }

    @Override
    public List<Delivery> redeliver(List<Redelivery> redeliveries) {
        return Receipt.settle(redeliveries, Redelivery::delivery, Intake::redeliver);
    }

    @Override
    public List<Delivery> deadLetter(List<Parking> parkings) {
        return Receipt.settle(parkings, Parking::delivery, (intake, held) -> {
            deadLetters.park(intake.source, held.stream().map(Parking::envelope).toList());
            intake.complete(held.stream().map(Parking::delivery).toList());
        });
    }

    @Override
    public List<DeadLetter> listDeadLetters(DeadLetterQuery query, Set<Address.Source> known) {
        return deadLetters.list(query, known);
    }

    @Override
    public long countDeadLetters(DeadLetterQuery query, Set<Address.Source> known) {
        return deadLetters.count(query, known);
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
        declarations.forEach(topology::ensure);
    }

    @Override
    public List<String> validate(List<DestinationDeclaration> declarations) {
        return topology.validate(declarations);
    }

    @Override
    public void delete(Address.Source source) {
        topology.delete(source);
    }

    @Override
    public List<SourceStatus> inspect(Set<Address.Source> known) {
        return known.stream()
                .flatMap(source ->
                        broker.catalog().queue(Names.queue(source)).map(queue -> status(source, queue)).stream())
                .toList();
    }

    @Override
    public void close() {
        intakes.forEach(Intake::close);
        broker.connections().close();
        broker.threads().close();
    }

    /** AMQP shows neither the messages that consumers hold, nor those in the delay queues, nor any age. */
    private SourceStatus status(Address.Source source, Catalog.QueueState queue) {
        Catalog.QueueState shelf = topology.shelf(source).orElse(Catalog.QueueState.UNUSED);
        long shelvedBesidesBaton = Math.max(0, shelf.ready() - 1);
        return new SourceStatus(
                source,
                queue.ready() + shelvedBesidesBaton,
                null,
                deadLetters.size(source, INSPECTION_PATIENCE),
                queue.consumers() + shelf.consumers() > 0 ? Duration.ZERO : null);
    }

    private Intake open(DestinationDeclaration declaration, Outlet outlet, int window) {
        Intake intake = topology.checkOrder(declaration)
                ? new OrderedIntake(broker, declaration.source(), outlet)
                : new CompetingIntake(broker, declaration.source(), outlet);
        intakes.removeIf(Intake::isClosed);
        intakes.add(intake);
        try {
            intake.resize(window);
            if (intake instanceof OrderedIntake ordered) {
                ordered.start();
            }
            return intake;
        } catch (RuntimeException e) {
            intake.close();
            throw e;
        }
    }
}

package io.tidings.kafka;

import io.tidings.Address;
import io.tidings.ConfigurationException;
import io.tidings.DeadLetter;
import io.tidings.DeadLetterQuery;
import io.tidings.DestinationDeclaration;
import io.tidings.DestinationNotFoundException;
import io.tidings.SourceStatus;
import io.tidings.TransportUnavailableException;
import io.tidings.spi.Delivery;
import io.tidings.spi.IMessageReceiver;
import io.tidings.spi.IMessageTransport;
import io.tidings.spi.ISupportsDeadLetter;
import io.tidings.spi.ISupportsInspection;
import io.tidings.spi.ISupportsOrdering;
import io.tidings.spi.ISupportsProvisioning;
import io.tidings.spi.ISupportsPull;
import io.tidings.spi.ISupportsRedeliveryDelay;
import io.tidings.spi.ITransportContext;
import io.tidings.spi.OutgoingMessage;
import io.tidings.spi.Parking;
import io.tidings.spi.Redelivery;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Queues and subscriptions as Kafka topics with a consumer group each. */
final class KafkaTransport
        implements IMessageTransport,
                ISupportsPull,
                ISupportsRedeliveryDelay,
                ISupportsDeadLetter,
                ISupportsOrdering,
                ISupportsProvisioning,
                ISupportsInspection {
    private final ITransportContext context;
    private final KafkaSettings settings;
    private final Clients clients;
    private final Map<Address.Source, LocalPositions> temporary = new ConcurrentHashMap<>();
    private final Map<Ledger, KafkaReceiver> receivers = new ConcurrentHashMap<>();
    private final AtomicReference<@Nullable Broker> broker = new AtomicReference<>();
    private volatile boolean closed;

    KafkaTransport(ITransportContext context, KafkaSettings settings) {
        this.context = context;
        this.settings = settings;
        this.clients = new Clients(context, settings);
    }

    /** Kafka's clients find their way back after an outage, so they are made only once. */
    @Override
    public void connect() {
        if (closed || broker.get() != null) {
            broker().cluster().ping(context.waitTimeout());
            return;
        }
        Broker opened = Broker.open(settings, clients, context.waitTimeout());
        if (!broker.compareAndSet(null, opened)) {
            opened.close();
        } else if (closed) {
            close();
        }
    }

    @Override
    public long maxMessageSize(Address destination) {
        return (long) settings.maxRecordSize() - Records.OVERHEAD;
    }

    @Override
    public void send(Address destination, List<OutgoingMessage> messages) {
        broker().publisher().send(destination, messages);
    }

    @Override
    public IMessageReceiver openReceiver(DestinationDeclaration declared) {
        Broker connected = broker();
        Address.Source source = declared.source();
        IPositions positions = temporary.get(source);
        Retries retries = null;
        if (positions == null) {
            Names names = connected.names();
            retries = new Retries(connected, source, new Topology(connected).require(source));
            positions = new GroupPositions(connected.cluster(), names.group(source), names.consumed(source));
        } else if (receivers.values().stream()
                .anyMatch(receiver -> receiver.source().equals(source))) {
            throw new ConfigurationException(
                    "The temporary " + source + " has a receiver already, and on Kafka takes only one.");
        }
        KafkaReceiver receiver = new KafkaReceiver(
                connected, source, positions, retries, context.threads(), done -> receivers.remove(done.ledger()));
        receivers.put(receiver.ledger(), receiver);
        if (closed) {
            receiver.close();
        }
        return receiver;
    }

    @Override
    public List<Delivery> complete(List<Delivery> deliveries) {
        return byLedger(deliveries, Function.identity(), Ledger::complete);
    }

    @Override
    public List<Delivery> abandon(List<Delivery> deliveries) {
        return byLedger(deliveries, Function.identity(), Ledger::abandon);
    }

    @Override
    public Duration maxRedeliveryDelay(Address.Source source) {
        return Retries.MAX_DELAY;
    }

    @Override
    public List<Delivery> redeliver(List<Redelivery> redeliveries) {
        return ifCurrent(redeliveries, Redelivery::delivery, KafkaReceiver::redeliver);
    }

    @Override
    public List<Delivery> deadLetter(List<Parking> parkings) {
        return ifCurrent(parkings, Parking::delivery, KafkaReceiver::park);
    }

    @Override
    public List<DeadLetter> listDeadLetters(DeadLetterQuery query, Set<Address.Source> known) {
        return broker().deadLetters().list(query, known);
    }

    @Override
    public long countDeadLetters(DeadLetterQuery query, Set<Address.Source> known) {
        return broker().deadLetters().count(query, known);
    }

    @Override
    public int replayDeadLetters(List<DeadLetter> letters) {
        return broker().deadLetters().remove(letters, true);
    }

    @Override
    public int deleteDeadLetters(List<DeadLetter> letters) {
        return broker().deadLetters().remove(letters, false);
    }

    @Override
    public void ensure(List<DestinationDeclaration> declarations) {
        Broker connected = broker();
        new Topology(connected).ensure(declarations);
        declarations.stream()
                .filter(DestinationDeclaration::temporary)
                .forEach(declared -> temporary.computeIfAbsent(
                        declared.source(),
                        source -> new LocalPositions(
                                connected.cluster(), connected.names().main(source))));
    }

    @Override
    public List<String> validate(List<DestinationDeclaration> declarations) {
        return new Topology(broker())
                .validate(declarations.stream()
                        .filter(declared -> !temporary.containsKey(declared.address()))
                        .toList());
    }

    @Override
    public void delete(Address.Source source) {
        if (temporary.remove(source) == null) {
            new Topology(broker()).delete(source);
        }
        receivers.values().stream()
                .filter(receiver -> receiver.source().equals(source))
                .forEach(receiver -> {
                    receiver.ledger().end(new DestinationNotFoundException(source));
                    receiver.stop();
                });
    }

    @Override
    public List<SourceStatus> inspect(Set<Address.Source> known) {
        return new Inspector(broker(), context.clock().instant(), known).statuses();
    }

    @Override
    public void close() {
        closed = true;
        receivers.values().forEach(KafkaReceiver::stop);
        receivers.values().forEach(KafkaReceiver::close);
        Broker connected = broker.getAndSet(null);
        if (connected != null) {
            connected.close();
        }
    }

    private Broker broker() {
        Broker connected = broker.get();
        if (connected == null) {
            throw new TransportUnavailableException(
                    "The Kafka transport is " + (closed ? "closed." : "not connected yet."));
        }
        return connected;
    }

    /** Settles only what is still held, for outcomes that write something first. */
    private <T> List<Delivery> ifCurrent(
            List<T> items, Function<T, Delivery> delivery, BiFunction<KafkaReceiver, List<T>, List<Delivery>> settle) {
        return byLedger(items, delivery, (ledger, own) -> {
            KafkaReceiver receiver = receivers.get(ledger);
            List<T> current = new ArrayList<>();
            List<Delivery> stale = new ArrayList<>();
            for (T item : own) {
                if (receiver != null && ledger.isCurrent(delivery.apply(item))) {
                    current.add(item);
                } else {
                    stale.add(delivery.apply(item));
                }
            }
            if (receiver != null && !current.isEmpty()) {
                stale.addAll(settle.apply(receiver, current));
            }
            return stale;
        });
    }

    /** Settles each run of deliveries that came from one receiver. Nearly always, that is all of them. */
    private static <T> List<Delivery> byLedger(
            List<T> items, Function<T, Delivery> delivery, BiFunction<Ledger, List<T>, List<Delivery>> settle) {
        List<Delivery> stale = new ArrayList<>(0);
        for (int from = 0, to = 0; from < items.size(); from = to) {
            Ledger ledger = Receipt.of(delivery.apply(items.get(from))).ledger();
            while (to < items.size()
                    && Receipt.of(delivery.apply(items.get(to))).ledger() == ledger) {
                to++;
            }
            stale.addAll(settle.apply(ledger, items.subList(from, to)));
        }
        return stale;
    }
}

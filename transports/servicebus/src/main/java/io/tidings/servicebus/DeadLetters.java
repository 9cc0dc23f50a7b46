package io.tidings.servicebus;

import com.azure.messaging.servicebus.ServiceBusReceivedMessage;
import io.tidings.Address;
import io.tidings.DeadLetter;
import io.tidings.DeadLetterQuery;
import io.tidings.MessagingException;
import io.tidings.spi.Delivery;
import io.tidings.spi.Envelope;
import io.tidings.spi.OutgoingMessage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import reactor.core.publisher.Flux;

/** Browses, replays and deletes what is in the native dead-letter queues. */
final class DeadLetters {
    /** Marks the entries of the subscription itself, where the broker parks what it could not forward. */
    private static final String UNFORWARDED = "s";

    private static final int BATCH = 64;
    private static final int CONCURRENCY = 32;
    private static final Duration PATIENCE = Duration.ofSeconds(1);

    private final ServiceBusSettings settings;
    private final Names names;
    private final Connection connection;
    private final Sender sender;
    private final Leases leases;

    DeadLetters(ServiceBusSettings settings, Names names, Connection connection, Sender sender, Leases leases) {
        this.settings = settings;
        this.names = names;
        this.connection = connection;
        this.sender = sender;
        this.leases = leases;
    }

    List<DeadLetter> list(DeadLetterQuery query, Collection<Address.Source> sources) {
        return connection
                .call(
                        null,
                        () -> matches(query, sources)
                                .skip(query.offset())
                                .take(query.limit())
                                .collectList())
                .orElseThrow();
    }

    long count(DeadLetterQuery query, Collection<Address.Source> sources) {
        return connection.call(null, () -> matches(query, sources).count()).orElseThrow();
    }

    int replay(List<DeadLetter> letters) {
        return remove(
                letters,
                (source, found) -> sender.send(
                        source,
                        found.stream()
                                .map(letter -> OutgoingMessage.of(Envelope.replayOf(letter)))
                                .toList()));
    }

    int delete(List<DeadLetter> letters) {
        return remove(letters, (source, found) -> {});
    }

    private Flux<DeadLetter> matches(DeadLetterQuery query, Collection<Address.Source> sources) {
        return Flux.fromStream(sources.stream()
                        .sorted(Comparator.comparing(Address.Source::toString))
                        .flatMap(this::queues))
                .concatMap(queue ->
                        connection.browse(queue.entity()).map(queue::read).onErrorComplete(Failures::isMissing))
                .filter(query::matches);
    }

    private int remove(List<DeadLetter> letters, BiConsumer<Address.Source, List<DeadLetter>> beforeRemoval) {
        Map<Address.Source, Set<String>> entries = letters.stream()
                .collect(Collectors.groupingBy(
                        DeadLetter::source, Collectors.mapping(DeadLetter::entryId, Collectors.toSet())));
        return entries.keySet().stream()
                .flatMap(this::queues)
                .mapToInt(queue -> remove(
                        queue, queue.sequenceNumbers(entries.getOrDefault(queue.source(), Set.of())), beforeRemoval))
                .sum();
    }

    /** Goes round again for the letters that somebody else had locked, after letting go of all that they may want. */
    private int remove(
            Queue queue, List<Long> sequenceNumbers, BiConsumer<Address.Source, List<DeadLetter>> beforeRemoval) {
        long deadline = System.nanoTime() + settings.timeout().toNanos();
        int removed = 0;
        Set<Long> wanted = stillParked(queue, sequenceNumbers);
        while (!wanted.isEmpty()) {
            if (deadline - System.nanoTime() < 0) {
                throw new MessagingException(
                        "%d dead letters of the %s are locked by another client, and %d were removed. Try again later."
                                .formatted(wanted.size(), queue.source(), removed));
            }
            removed += scan(queue, wanted, beforeRemoval);
            wanted = stillParked(queue, wanted);
        }
        return removed;
    }

    /** Service Bus has no way to a dead letter but to lock those before it. */
    private int scan(Queue queue, Set<Long> wanted, BiConsumer<Address.Source, List<DeadLetter>> beforeRemoval) {
        int removed = 0;
        List<Delivery> others = new ArrayList<>();
        try (MessageReceiver receiver = new MessageReceiver(
                        queue.source(),
                        queue.entity(),
                        connection,
                        sender,
                        settings.lockDuration(),
                        settings.maxMessageSize())
                .open()) {
            while (!wanted.isEmpty()) {
                List<Delivery> batch =
                        receiver.receive(Math.min(BATCH, wanted.size() + others.size()), Long.MAX_VALUE, PATIENCE);
                if (batch.isEmpty()) {
                    break;
                }
                List<Delivery> found = new ArrayList<>();
                batch.forEach(delivery ->
                        (wanted.remove(message(delivery).getSequenceNumber()) ? found : others).add(delivery));
                if (!found.isEmpty()) {
                    beforeRemoval.accept(
                            queue.source(),
                            found.stream()
                                    .map(delivery -> queue.read(message(delivery)))
                                    .toList());
                    List<Delivery> stale = leases.settle(found, Lease::complete);
                    stale.forEach(delivery -> wanted.add(message(delivery).getSequenceNumber()));
                    removed += found.size() - stale.size();
                }
            }
            leases.settle(others, Lease::release);
        }
        return removed;
    }

    private Set<Long> stillParked(Queue queue, Collection<Long> sequenceNumbers) {
        return connection
                .call(
                        queue.source(),
                        () -> Flux.fromIterable(sequenceNumbers)
                                .flatMap(
                                        number -> connection
                                                .peek(queue.entity(), number, 1)
                                                .filter(page -> !page.isEmpty()
                                                        && page.get(0).getSequenceNumber() == number)
                                                .map(page -> number),
                                        CONCURRENCY)
                                .onErrorComplete(Failures::isMissing)
                                .collect(HashSet<Long>::new, Set::add))
                .orElseThrow();
    }

    private Stream<Queue> queues(Address.Source source) {
        Queue own = new Queue(source, names.entity(source).deadLetters(), "");
        return source instanceof Address.Subscription subscription && !names.isTemporary(source)
                ? Stream.of(
                        own, new Queue(source, names.subscription(subscription).deadLetters(), UNFORWARDED))
                : Stream.of(own);
    }

    private static ServiceBusReceivedMessage message(Delivery delivery) {
        return ((Lease) delivery.receipt()).message;
    }

    /** A dead-letter queue, whose entry ids are its prefix and a sequence number. */
    private record Queue(Address.Source source, Entity entity, String prefix) {
        DeadLetter read(ServiceBusReceivedMessage message) {
            return Wire.deadLetter(prefix + message.getSequenceNumber(), source, message);
        }

        List<Long> sequenceNumbers(Set<String> entryIds) {
            return entryIds.stream()
                    .filter(id -> id.matches(prefix + "\\d{1,18}"))
                    .map(id -> Long.valueOf(id.substring(prefix.length())))
                    .toList();
        }
    }
}

package io.tidings.servicebus;

import com.azure.messaging.servicebus.administration.ServiceBusAdministrationClient;
import com.azure.messaging.servicebus.administration.models.QueueProperties;
import com.azure.messaging.servicebus.administration.models.QueueRuntimeProperties;
import com.azure.messaging.servicebus.administration.models.SubscriptionRuntimeProperties;
import com.azure.messaging.servicebus.models.ServiceBusMessageState;
import io.tidings.Address;
import io.tidings.SourceStatus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** Lists sources and counts what they hold. */
final class Inspector {
    /** Without the management API, counting means reading. */
    private static final int MAX_COUNTED = 1_000;

    private static final int LOOK_AHEAD = 32;

    private final Names names;
    private final Connection connection;
    private final Management management;
    private final BrokerClock clock;

    Inspector(Names names, Connection connection, Management management, BrokerClock clock) {
        this.names = names;
        this.connection = connection;
        this.management = management;
        this.clock = clock;
    }

    /** @param consumed the sources that this node consumes. Service Bus does not tell about other nodes */
    List<SourceStatus> inspect(Set<Address.Source> known, Set<Address.Source> consumed) {
        List<Counts> counted = management.call(
                admin -> count(admin, known),
                unavailable ->
                        known.stream().flatMap(source -> read(source).stream()).toList());
        return counted.stream()
                .map(counts -> new SourceStatus(
                        counts.source(),
                        counts.backlog(),
                        counts.backlog() == 0 ? null : oldestAge(counts.source()),
                        counts.deadLetters(),
                        consumed.contains(counts.source()) ? Duration.ZERO : null))
                .sorted(Comparator.comparing(status -> status.source().toString()))
                .toList();
    }

    /** The known sources, and the others that have dead letters. */
    Set<Address.Source> sources(Set<Address.Source> known) {
        return management.call(
                admin -> Stream.concat(
                                known.stream(),
                                count(admin, Set.of()).stream()
                                        .filter(counts -> counts.deadLetters() > 0)
                                        .map(Counts::source))
                        .collect(Collectors.toSet()),
                unavailable -> known);
    }

    private List<Counts> count(ServiceBusAdministrationClient admin, Set<Address.Source> known) {
        Map<String, Address.Source> byQueue = new HashMap<>();
        known.forEach(source -> byQueue.put(names.target(source).toLowerCase(Locale.ROOT), source));
        List<Counts> counts = new ArrayList<>();
        for (QueueProperties queue : admin.listQueues()) {
            Optional.ofNullable(byQueue.get(queue.getName().toLowerCase(Locale.ROOT)))
                    .or(() -> Names.labelled(queue.getUserMetadata()))
                    .ifPresent(source -> {
                        QueueRuntimeProperties held = new QueueRuntimeProperties(queue);
                        counts.add(new Counts(
                                source,
                                (long) held.getActiveMessageCount() + held.getScheduledMessageCount(),
                                held.getDeadLetterMessageCount()
                                        + (known.contains(source) ? unforwarded(admin, source) : 0)));
                    });
        }
        known.stream().filter(names::isTemporary).forEach(source -> read(source).ifPresent(counts::add));
        return counts;
    }

    private long unforwarded(ServiceBusAdministrationClient admin, Address.Source source) {
        return source instanceof Address.Subscription subscription
                ? Topology.subscription(admin, names.subscription(subscription))
                        .map(found -> new SubscriptionRuntimeProperties(found).getDeadLetterMessageCount())
                        .orElse(0)
                : 0;
    }

    private Optional<Counts> read(Address.Source source) {
        Entity entity = names.entity(source);
        return ifExists(
                source,
                Mono.zip(
                        connection.browse(entity).take(MAX_COUNTED).count(),
                        connection
                                .browse(entity.deadLetters())
                                .take(MAX_COUNTED)
                                .count(),
                        (backlog, deadLetters) -> new Counts(source, backlog, deadLetters)));
    }

    private @Nullable Duration oldestAge(Address.Source source) {
        return ifExists(source, connection.peek(names.entity(source), 0, LOOK_AHEAD)).stream()
                .flatMap(List::stream)
                .filter(message -> message.getState() == ServiceBusMessageState.ACTIVE)
                .findFirst()
                .map(message -> Duration.between(message.getEnqueuedTime().toInstant(), clock.now())
                        .abs())
                .orElse(null);
    }

    private <T> Optional<T> ifExists(Address.Source source, Mono<T> read) {
        return connection.call(source, () -> read.onErrorComplete(Failures::isMissing));
    }

    private record Counts(Address.Source source, long backlog, long deadLetters) {}
}

package io.tidings.servicebus;

import com.azure.messaging.servicebus.ServiceBusMessage;
import com.azure.messaging.servicebus.ServiceBusSenderAsyncClient;
import com.azure.messaging.servicebus.models.ServiceBusMessageState;
import io.tidings.Address;
import io.tidings.ConfigurationException;
import io.tidings.MessagingException;
import io.tidings.TransportUnavailableException;
import io.tidings.spi.IMessageTransport;
import io.tidings.spi.OutgoingMessage;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.retry.Retry;

/** Sends and schedules. */
final class Sender {
    private static final Duration BUSY_PAUSE = Duration.ofSeconds(1);
    private static final Pattern TOKEN = Pattern.compile("servicebus:(\\d{1,19}):([0-9a-f-]+):(" + Names.ENTITY + ")");

    private final ServiceBusSettings settings;
    private final Names names;
    private final Connection connection;
    private final Topology topology;
    private final BrokerClock clock;

    Sender(ServiceBusSettings settings, Names names, Connection connection, Topology topology, BrokerClock clock) {
        this.settings = settings;
        this.names = names;
        this.connection = connection;
        this.topology = topology;
        this.clock = clock;
    }

    void send(Address destination, List<OutgoingMessage> messages) {
        boolean partitioned =
                check(destination, messages).filter(Shape::partitioned).isPresent();
        String entity = names.target(destination);
        connection.call(destination, () -> store(destination, entity, messages, partitioned));
    }

    /** Stores batch after batch, and fails as {@link IMessageTransport#send} describes. */
    Mono<Void> store(Address destination, String entity, List<OutgoingMessage> messages, boolean partitioned) {
        ServiceBusSenderAsyncClient client = connection.sender(entity);
        // The SDK's sendMessage would report success for a message just under the limit, and send nothing.
        return batches(client, encode(messages), partitioned)
                .index()
                .concatMap(batch -> transfer(destination, batch.getT1() == 0, () -> client.sendMessages(batch.getT2())))
                .then();
    }

    String schedule(Address destination, OutgoingMessage outgoing, Instant due) {
        check(destination, List.of(outgoing));
        String entity = names.target(destination);
        ServiceBusMessage message = Wire.encode(outgoing.envelope(), outgoing.deduplicationId());
        long sequenceNumber = connection
                .call(destination, () -> {
                    ServiceBusSenderAsyncClient client = connection.sender(entity);
                    return batches(client, List.of(message), false)
                            .then(transfer(destination, true, () -> client.scheduleMessage(message, roundedUp(due))));
                })
                .orElseThrow(() -> new MessagingException(
                        "Service Bus did not confirm a message scheduled for the " + destination + "."));
        return "servicebus:" + sequenceNumber + ":" + message.getMessageId() + ":" + entity;
    }

    /** The SDK does not say whether it found the message, so this looks first. */
    boolean cancel(String token) {
        Matcher parts = TOKEN.matcher(token);
        if (!parts.matches()) {
            throw new IllegalArgumentException("The token was not made by the Service Bus transport.");
        }
        long sequenceNumber = Long.parseLong(parts.group(1));
        String entity = parts.group(3);
        return connection
                .call(
                        null,
                        () -> connection
                                .peek(Entity.of(entity), sequenceNumber, 1)
                                .flatMapIterable(page -> page)
                                // An entity that was made again uses the same sequence numbers for other messages.
                                .filter(found -> found.getSequenceNumber() == sequenceNumber
                                        && parts.group(2).equals(found.getMessageId())
                                        && found.getState() == ServiceBusMessageState.SCHEDULED)
                                .concatMap(found -> connection
                                        .limit(connection.sender(entity).cancelScheduledMessage(sequenceNumber))
                                        .then(Mono.fromSupplier(() -> clock.now()
                                                .isBefore(found.getScheduledEnqueueTime()
                                                        .toInstant()))))
                                .next()
                                .onErrorComplete(Failures::isMissing))
                .orElse(false);
    }

    private Optional<Shape> check(Address destination, List<OutgoingMessage> messages) {
        if (names.isTemporary(destination)) {
            throw new MessagingException(
                    "Service Bus cannot send to the temporary " + destination + " alone. Publish to its topic.");
        }
        Optional<Shape> shape = topology.shape(destination);
        if (shape.filter(found -> found.deduplicationWindow().compareTo(settings.deduplicationWindow()) < 0)
                        .isPresent()
                && messages.stream().anyMatch(message -> message.deduplicationId() != null)) {
            topology.forget(destination);
            throw new ConfigurationException(
                    "The %s (Service Bus entity '%s') cannot honour a deduplication id. Give it duplicate detection with a window of %s, or set tidings.%s=false and use a store."
                            .formatted(
                                    destination,
                                    names.target(destination),
                                    settings.deduplicationWindow(),
                                    ServiceBusSettings.DUPLICATE_DETECTION));
        }
        return shape;
    }

    private List<ServiceBusMessage> encode(List<OutgoingMessage> messages) {
        Instant now = clock.now();
        return messages.stream()
                .map(outgoing -> {
                    ServiceBusMessage message = Wire.encode(outgoing.envelope(), outgoing.deduplicationId());
                    return outgoing.delay().isZero()
                            ? message
                            : message.setScheduledEnqueueTime(roundedUp(now.plus(outgoing.delay())));
                })
                .toList();
    }

    /** Opens the link first, so that a failure up to here has certainly stored nothing. */
    private Flux<List<ServiceBusMessage>> batches(
            ServiceBusSenderAsyncClient client, List<ServiceBusMessage> messages, boolean partitioned) {
        return connection
                .limit(client.createMessageBatch())
                .flatMapIterable(empty -> Batches.split(messages, empty.getMaxSizeInBytes(), partitioned));
    }

    /** Waits out throttling, as the core could not repeat a send of which a part is stored. */
    private <T> Mono<T> transfer(Address destination, boolean first, Supplier<Mono<T>> transfer) {
        return connection
                .limit(Mono.defer(transfer))
                .retryWhen(Retry.fixedDelay(settings.timeout().dividedBy(BUSY_PAUSE), BUSY_PAUSE)
                        .filter(Failures::isBusy))
                .onErrorMap(failure -> {
                    MessagingException translated = Failures.translate(failure, destination);
                    boolean refused =
                            Failures.isBusy(failure) || !(translated instanceof TransportUnavailableException);
                    return first && refused
                            ? translated
                            : new MessagingException(
                                    "A send to the %s failed, and some of it may be stored: %s"
                                            .formatted(destination, Failures.detail(failure)),
                                    failure);
                });
    }

    /** The wire has milliseconds, and a message must not be early. */
    private static OffsetDateTime roundedUp(Instant due) {
        return due.plusNanos(999_999).truncatedTo(ChronoUnit.MILLIS).atOffset(ZoneOffset.UTC);
    }
}

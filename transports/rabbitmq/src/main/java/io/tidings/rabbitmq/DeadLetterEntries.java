package io.tidings.rabbitmq;

import io.tidings.Address;
import io.tidings.DeadLetter;
import io.tidings.MessageHeaders;
import io.tidings.spi.Envelope;
import io.tidings.spi.NameMapping;
import java.time.Clock;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Dead letters as messages of a dead-letter queue. */
final class DeadLetterEntries {
    private static final String ENTRY = "entry";
    private static final String PARKED_AT = "parked_at";

    private final Clock clock;
    private final String node = UUID.randomUUID().toString().substring(0, 8);
    private final AtomicLong parked = new AtomicLong();

    DeadLetterEntries(Clock clock) {
        this.clock = clock;
    }

    /** Entry ids sort in the order in which one node parked them. */
    Parcel newEntry(Envelope envelope) {
        Instant now = clock.instant();
        String entryId = "%012x-%s-%012x".formatted(now.toEpochMilli(), node, parked.incrementAndGet());
        return entry(
                envelope,
                entryId,
                instant(envelope.headers().get(MessageHeaders.DEAD_LETTER_TIME)).orElse(now));
    }

    static Parcel copyOf(DeadLetter letter) {
        return entry(new Envelope(letter.headers(), letter.body()), letter.entryId(), letter.parkedAt());
    }

    /** Also reads what the broker itself, or an operator, has put there. */
    static DeadLetter read(Address.Source source, Arrival arrival) {
        Envelope envelope = arrival.envelope();
        String entryId = arrival.notes().get(ENTRY);
        if (entryId != null) {
            Instant parkedAt = instant(arrival.notes().get(PARKED_AT)).orElse(Instant.EPOCH);
            return new DeadLetter(entryId, source, parkedAt, envelope.headers(), envelope.body());
        }
        Map<?, ?> death = arrival.brokerHeaders().get("x-death") instanceof List<?> deaths
                        && !deaths.isEmpty()
                        && deaths.get(0) instanceof Map<?, ?> latest
                ? latest
                : Map.of();
        Instant diedAt = death.get("time") instanceof Date time ? time.toInstant() : Instant.EPOCH;
        Map<String, String> headers = new HashMap<>(envelope.headers());
        headers.putIfAbsent(
                MessageHeaders.DEAD_LETTER_REASON, "broker: " + Objects.toString(death.get("reason"), "unknown"));
        // The envelope's id will not do: a message that has none gets another each time it is read.
        String content = NameMapping.digest(
                Objects.toString(arrival.brokerHeaders().get(MessageHeaders.ID), ""),
                UUID.nameUUIDFromBytes(envelope.body()).toString(),
                diedAt.toString());
        return new DeadLetter(content, source, diedAt, headers, envelope.body());
    }

    private static Parcel entry(Envelope envelope, String entryId, Instant parkedAt) {
        return Parcel.noted(envelope, Map.of(ENTRY, entryId, PARKED_AT, parkedAt.toString()));
    }

    private static Optional<Instant> instant(@Nullable String text) {
        try {
            return Optional.ofNullable(text).map(Instant::parse);
        } catch (DateTimeParseException foreign) {
            return Optional.empty();
        }
    }
}

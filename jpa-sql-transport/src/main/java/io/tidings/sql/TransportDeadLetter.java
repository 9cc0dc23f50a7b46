package io.tidings.sql;

import io.tidings.Address;
import io.tidings.Limits;
import io.tidings.MessageHeaders;
import io.tidings.spi.Envelope;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A parked message. It names its source in full, since it outlives a source that is deleted. */
@Entity
@Table(name = "tidings_dead_letter")
public class TransportDeadLetter {
    @Id
    @Column(name = "id", nullable = false)
    long id;

    @Column(name = "source_id", nullable = false)
    long sourceId;

    /** Microseconds since 1970 on the database's clock. */
    @Column(name = "parked_at", nullable = false)
    long parkedAt;

    /** The fingerprint of the type's wire name. */
    @Column(name = "type_id", nullable = false)
    long typeId;

    @Column(name = "topic", length = Limits.MAX_NAME_LENGTH)
    @Nullable
    String topic;

    @Column(name = "name", nullable = false, length = Limits.MAX_NAME_LENGTH)
    String name = "";

    /** The message id, type and reason, a line each, as {@link #searchable} writes them. */
    @Column(name = "search_text", nullable = false, length = 4_000)
    String searchText = "";

    @Column(name = "headers", nullable = false, length = Entities.UNBOUNDED)
    byte[] headers = {};

    @Column(name = "body", length = Entities.UNBOUNDED)
    byte @Nullable [] body;

    protected TransportDeadLetter() {}

    TransportDeadLetter(long id, Address.Source source, Envelope envelope, long now) {
        String type = envelope.headers().getOrDefault(MessageHeaders.TYPE, "");
        String reason = envelope.headers().getOrDefault(MessageHeaders.DEAD_LETTER_REASON, "");
        this.id = id;
        this.sourceId = Fingerprints.of(source);
        this.parkedAt = now;
        this.typeId = Fingerprints.number(type);
        this.topic = source instanceof Address.Subscription subscription
                ? subscription.topic().name()
                : null;
        this.name = source.name();
        this.searchText = String.join("\n", start(envelope.id(), 500), start(type, 500), start(reason, 2_998));
        this.headers = HeaderCodec.encode(envelope.headers());
        this.body = envelope.body();
    }

    /** Lower case, on one line, and without what a text column refuses. */
    static String searchable(String text) {
        StringBuilder clean = new StringBuilder(text.length());
        text.toLowerCase(Locale.ROOT).codePoints().forEach(point -> {
            boolean refused = point == 0 || point == '\n' || Character.getType(point) == Character.SURROGATE;
            clean.appendCodePoint(refused ? 0xFFFD : point);
        });
        return clean.toString();
    }

    /** Cutting can split a surrogate pair, hence the second cleaning. */
    private static String start(String text, int length) {
        String clean = searchable(text);
        return clean.length() <= length ? clean : searchable(clean.substring(0, length));
    }
}

package io.tidings.rabbitmq;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.rabbitmq.client.AMQP;
import io.tidings.MessageHeaders;
import io.tidings.SendOptions;
import io.tidings.spi.Envelope;
import io.tidings.spi.NameMapping;
import java.util.Arrays;
import java.util.Date;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Envelopes as AMQP messages: the body as it is, and each header as a text header. What AMQP cannot carry that way is
 * {@linkplain PackedHeaders packed}.
 */
final class WireFormat {
    private static final String NOTE = MessageHeaders.PREFIX + "rabbitmq.";
    /** Holds the headers that the broker would refuse, change or obey. */
    private static final String PACKED = NOTE + "packed";
    /** Says how many bytes of packed headers precede the body, when they do not fit into one frame. */
    private static final String PREFIXED = NOTE + "prefixed";

    private static final Pattern BROKERS_OWN =
            Pattern.compile("x-(death|(first|last)-death-(queue|reason|exchange)|delivery-count|acquired-count)");
    private static final int PERSISTENT = 2;
    private static final int SHORT_TEXT_BYTES = 255;
    /** Covers the properties, the notes, and the record of deaths that the delay queues add. */
    private static final int FRAME_RESERVE = 8 * 1024;

    private WireFormat() {}

    record Message(AMQP.BasicProperties properties, byte[] body) {}

    static Message encode(Parcel parcel, boolean prioritized, int maxFrameSize) {
        Envelope envelope = parcel.envelope();
        Map<String, Object> table = new HashMap<>();
        Map<String, String> awkward = new HashMap<>(0);
        long mostBytes = 0;
        for (Map.Entry<String, String> header : envelope.headers().entrySet()) {
            String name = header.getKey();
            String value = header.getValue();
            mostBytes += 3L * (name.length() + value.length()) + 8;
            if (isShortText(name) && !isReserved(name) && isWellFormed(value)) {
                table.put(name, value);
            } else {
                awkward.put(name, value);
            }
        }
        byte[] body = envelope.body();
        if (mostBytes > Math.max(maxFrameSize - FRAME_RESERVE, maxFrameSize / 4)) {
            byte[] packed = PackedHeaders.pack(envelope.headers());
            body = Arrays.copyOf(packed, packed.length + body.length);
            System.arraycopy(envelope.body(), 0, body, packed.length, envelope.body().length);
            table.clear();
            table.put(PREFIXED, packed.length);
        } else if (!awkward.isEmpty()) {
            table.put(PACKED, PackedHeaders.pack(awkward));
        }
        parcel.notes().forEach((name, value) -> table.put(NOTE + name, value));

        String contentType = envelope.headers().get(MessageHeaders.CONTENT_TYPE);
        // The broker knows nothing of keys, so a priority would let a message overtake an earlier one of its key.
        int priority =
                prioritized && envelope.partitionKey() == null ? envelope.priority() : SendOptions.NORMAL_PRIORITY;
        AMQP.BasicProperties properties = new AMQP.BasicProperties.Builder()
                .deliveryMode(PERSISTENT)
                .priority(priority)
                .messageId(isShortText(envelope.id()) ? envelope.id() : NameMapping.digest(envelope.id()))
                .contentType(contentType != null && isShortText(contentType) ? contentType : null)
                .headers(table)
                .build();
        return new Message(properties, body);
    }

    /** Takes whatever any client may have sent, and never throws. */
    static Parcel decode(AMQP.BasicProperties properties, byte[] content) {
        Map<String, String> headers = new HashMap<>();
        Map<String, String> notes = new HashMap<>(0);
        byte[] body = content;
        Map<String, Object> table = requireNonNullElse(properties.getHeaders(), Map.of());
        for (Map.Entry<String, Object> header : table.entrySet()) {
            String name = header.getKey();
            Object value = header.getValue();
            if (!isReserved(name)) {
                headers.put(name, text(value));
            } else if (name.equals(PACKED) && value instanceof byte[] packed) {
                PackedHeaders.unpack(packed, packed.length).ifPresent(headers::putAll);
            } else if (name.equals(PREFIXED) && value instanceof Integer length) {
                Optional<Map<String, String>> prefix = PackedHeaders.unpack(content, length);
                prefix.ifPresent(headers::putAll);
                body = prefix.isPresent() ? Arrays.copyOfRange(content, length, content.length) : content;
            } else if (name.startsWith(NOTE)) {
                notes.put(name.substring(NOTE.length()), text(value));
            }
        }
        adopt(headers, MessageHeaders.CONTENT_TYPE, properties.getContentType());
        adopt(headers, MessageHeaders.CORRELATION_ID, properties.getCorrelationId());
        if (headers.getOrDefault(MessageHeaders.ID, "").isEmpty()) {
            // Not a digest of the content: an inbox would take the second of two equal messages for a duplicate.
            String id = requireNonNullElse(properties.getMessageId(), "");
            headers.put(MessageHeaders.ID, id.isEmpty() ? UUID.randomUUID().toString() : id);
        }
        return Parcel.noted(new Envelope(headers, body), notes);
    }

    private static void adopt(Map<String, String> headers, String name, @Nullable String property) {
        if (property != null) {
            headers.putIfAbsent(name, property);
        }
    }

    private static String text(@Nullable Object value) {
        if (value instanceof byte[] bytes) {
            return new String(bytes, UTF_8);
        }
        return value instanceof Date date ? date.toInstant().toString() : Objects.toString(value, "");
    }

    private static boolean isReserved(String name) {
        return name.startsWith("x-")
                ? BROKERS_OWN.matcher(name).matches()
                : name.startsWith(NOTE) || name.equals("CC") || name.equals("BCC");
    }

    private static boolean isShortText(String text) {
        return (text.length() <= SHORT_TEXT_BYTES / 3 || text.getBytes(UTF_8).length <= SHORT_TEXT_BYTES)
                && isWellFormed(text);
    }

    /** Whether UTF-8 can hold the text, which it cannot if a surrogate stands alone. */
    private static boolean isWellFormed(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i))) {
                return UTF_8.newEncoder().canEncode(text);
            }
        }
        return true;
    }
}

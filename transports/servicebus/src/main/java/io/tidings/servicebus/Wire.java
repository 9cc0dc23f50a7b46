package io.tidings.servicebus;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.azure.core.amqp.models.AmqpMessageBody;
import com.azure.messaging.servicebus.ServiceBusMessage;
import com.azure.messaging.servicebus.ServiceBusReceivedMessage;
import com.azure.messaging.servicebus.models.AbandonOptions;
import com.azure.messaging.servicebus.models.DeadLetterOptions;
import io.tidings.Address;
import io.tidings.DeadLetter;
import io.tidings.MessageHeaders;
import io.tidings.spi.Envelope;
import io.tidings.spi.NameMapping;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.qpid.proton.amqp.Binary;
import org.jspecify.annotations.Nullable;

/** Turns envelopes into Service Bus messages and back. Each header is an application property. */
final class Wire {
    private static final int MAX_ID_LENGTH = 128;
    private static final int MAX_REASON_LENGTH = 1_024;
    private static final Pattern CONTENT_TYPE = Pattern.compile("[ -~]{1,128}");
    /** What the broker adds to a dead letter. */
    private static final Set<String> PARKING_PROPERTIES = Set.of("DeadLetterReason", "DeadLetterErrorDescription");

    /** On a message that was retried in place: the broker's count of deliveries at that time. */
    private static final String COUNTED = "message.counted_deliveries";

    private Wire() {}

    /**
     * The broker's own id is new on every copy, so that duplicate detection drops only what has a deduplication id.
     * Every message has a session, because a publisher cannot know which subscriptions are ordered.
     */
    static ServiceBusMessage encode(Envelope envelope, @Nullable String deduplicationId) {
        String id = deduplicationId == null ? UUID.randomUUID().toString() : NameMapping.digest(deduplicationId);
        ServiceBusMessage message = new ServiceBusMessage(envelope.body()).setMessageId(id);
        message.getApplicationProperties().putAll(envelope.headers());
        String key = envelope.partitionKey();
        if (key == null) {
            message.setSessionId(id);
        } else {
            // In bytes, as the SDK leaves little room for the session in a batch's envelope.
            String session = key.getBytes(UTF_8).length <= MAX_ID_LENGTH ? key : NameMapping.digest(key);
            message.setSessionId(session).setPartitionKey(session);
        }
        String correlationId = envelope.headers().get(MessageHeaders.CORRELATION_ID);
        if (correlationId != null && correlationId.length() <= MAX_ID_LENGTH) {
            message.setCorrelationId(correlationId);
        }
        String contentType = envelope.headers().get(MessageHeaders.CONTENT_TYPE);
        if (contentType != null && CONTENT_TYPE.matcher(contentType).matches()) {
            message.setContentType(contentType);
        }
        return Batches.padded(message);
    }

    /** Whether a message has no key, so that none follows it in its session. */
    static boolean isAloneInSession(ServiceBusReceivedMessage message) {
        return Objects.equals(message.getSessionId(), message.getMessageId());
    }

    static Envelope decode(ServiceBusReceivedMessage message) {
        Map<String, String> headers = new HashMap<>();
        message.getApplicationProperties().forEach((name, value) -> {
            if (value != null && !name.equals(COUNTED)) {
                headers.put(name, value.toString());
            }
        });
        if (!headers.containsKey(MessageHeaders.ID)) {
            String id = message.getMessageId();
            headers.put(
                    MessageHeaders.ID,
                    id == null || id.isEmpty() ? message.getSequenceNumber() + "@" + message.getEnqueuedTime() : id);
            adopt(headers, MessageHeaders.CONTENT_TYPE, message.getContentType());
            adopt(headers, MessageHeaders.CORRELATION_ID, message.getCorrelationId());
            adopt(headers, MessageHeaders.PARTITION_KEY, message.getSessionId());
        }
        return new Envelope(headers, body(message.getRawAmqpMessage().getBody()));
    }

    /** The native reason is for Azure's own tools. */
    static DeadLetterOptions parking(Envelope envelope, ServiceBusReceivedMessage message) {
        String reason = envelope.headers().getOrDefault(MessageHeaders.DEAD_LETTER_REASON, "");
        int end = reason.offsetByCodePoints(0, Math.min(reason.codePointCount(0, reason.length()), MAX_REASON_LENGTH));
        return new DeadLetterOptions()
                .setDeadLetterReason(reason.substring(0, end))
                .setPropertiesToModify(changes(envelope, message));
    }

    /** Rewrites a message in place, so that its {@link #count} starts again. */
    static AbandonOptions retry(Envelope envelope, ServiceBusReceivedMessage message) {
        Map<String, Object> changes = changes(envelope, message);
        changes.put(COUNTED, message.getDeliveryCount() + 1);
        return new AbandonOptions().setPropertiesToModify(changes);
    }

    /** The number of this delivery, from 1. The SDK counts from 0. */
    static int count(ServiceBusReceivedMessage message) {
        long counted = message.getApplicationProperties().get(COUNTED) instanceof Long earlier ? earlier : 0;
        return (int) Math.max(1, message.getDeliveryCount() + 1 - counted);
    }

    /** The headers that a stored message does not have yet. */
    private static Map<String, Object> changes(Envelope envelope, ServiceBusReceivedMessage message) {
        Map<String, Object> changes = new HashMap<>(envelope.headers());
        changes.entrySet().removeAll(message.getApplicationProperties().entrySet());
        return changes;
    }

    /** Reads a dead letter, whether the core parked it or the broker. */
    static DeadLetter deadLetter(String entryId, Address.Source source, ServiceBusReceivedMessage message) {
        Envelope envelope = decode(message);
        Map<String, String> headers = new HashMap<>(envelope.headers());
        headers.keySet().removeAll(PARKING_PROPERTIES);
        headers.putIfAbsent(
                MessageHeaders.DEAD_LETTER_REASON,
                Stream.of(message.getDeadLetterReason(), message.getDeadLetterErrorDescription())
                        .filter(Objects::nonNull)
                        .collect(Collectors.joining(": ")));
        return new DeadLetter(entryId, source, parkedAt(headers, message), headers, envelope.body());
    }

    /** The broker does not record when it parked a message, only when it took it in. */
    private static Instant parkedAt(Map<String, String> headers, ServiceBusReceivedMessage message) {
        try {
            return Instant.parse(headers.getOrDefault(MessageHeaders.DEAD_LETTER_TIME, ""));
        } catch (DateTimeParseException e) {
            return message.getEnqueuedTime().toInstant();
        }
    }

    private static void adopt(Map<String, String> headers, String name, @Nullable String value) {
        if (value != null) {
            headers.putIfAbsent(name, value);
        }
    }

    /** Other AMQP clients, JMS among them, send text as a value and not as data. */
    private static byte[] body(AmqpMessageBody body) {
        return switch (body.getBodyType()) {
            case DATA -> body.getFirstData();
            case VALUE ->
                body.getValue() instanceof Binary binary
                        ? Arrays.copyOfRange(
                                binary.getArray(),
                                binary.getArrayOffset(),
                                binary.getArrayOffset() + binary.getLength())
                        : String.valueOf(body.getValue()).getBytes(UTF_8);
            case SEQUENCE -> body.getSequence().toString().getBytes(UTF_8);
        };
    }
}

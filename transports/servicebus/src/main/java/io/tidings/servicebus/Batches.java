package io.tidings.servicebus;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.azure.messaging.servicebus.ServiceBusMessage;
import io.tidings.InvalidMessageException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Splits messages into transfers that Service Bus takes. */
final class Batches {
    /** A premium namespace takes larger messages, but no larger batches. */
    static final int MAX_BATCH_BYTES = 1_000_000;

    static final int MAX_BATCH_COUNT = 4_000;

    private static final int PER_MESSAGE = 256;
    private static final int PER_PROPERTY = 10;
    /** More than {@link #size} adds to any envelope within the core's limits. */
    private static final int MAX_OVERHEAD = 12 << 10;
    /** What the SDK adds to its own estimate of a message's size. */
    private static final int SDK_ALLOWANCE = 512;

    private static final String PADDING = "x-opt-tidings-padding";

    private Batches() {}

    /** The most bytes of body and headers that fit through a link. */
    static long capacity(long linkSize) {
        return usable(linkSize) - MAX_OVERHEAD;
    }

    /**
     * @param partitioned whether the entity is, so that a batch must keep to one session
     * @throws InvalidMessageException if a message is too large by itself
     */
    static List<List<ServiceBusMessage>> split(List<ServiceBusMessage> messages, long linkSize, boolean partitioned) {
        long limit = Math.min(usable(linkSize), MAX_BATCH_BYTES);
        List<List<ServiceBusMessage>> batches = new ArrayList<>();
        List<ServiceBusMessage> batch = List.of();
        long bytes = 0;
        for (ServiceBusMessage message : messages) {
            long size = size(message);
            if (size > usable(linkSize)) {
                throw new InvalidMessageException(
                        "A message of about %d bytes is too large for its Service Bus entity, which takes %d. Send less, or check tidings.%s."
                                .formatted(size, capacity(linkSize), ServiceBusSettings.MAX_MESSAGE_SIZE));
            }
            if (batch.isEmpty()
                    || bytes + size > limit
                    || batch.size() == MAX_BATCH_COUNT
                    || (partitioned && !batch.get(0).getSessionId().equals(message.getSessionId()))) {
                batch = new ArrayList<>();
                batches.add(batch);
                bytes = 0;
            }
            batch.add(message);
            bytes += size;
        }
        return batches;
    }

    /**
     * The SDK encodes into a buffer that it sizes at two bytes for each character, so it refuses a message with much
     * Chinese or Japanese text in its headers. Each ASCII character of padding gains one byte of room.
     */
    static ServiceBusMessage padded(ServiceBusMessage message) {
        long room = SDK_ALLOWANCE + bodySize(message);
        for (Map.Entry<String, Object> property :
                message.getApplicationProperties().entrySet()) {
            room += 2L
                    * (property.getKey().length()
                            + property.getValue().toString().length());
        }
        long lacking = size(message) - room;
        if (lacking > 0) {
            message.getRawAmqpMessage().getDeliveryAnnotations().put(PADDING, " ".repeat((int) lacking));
        }
        return message;
    }

    /** The SDK keeps 1 KiB of every 64 to itself. */
    private static long usable(long linkSize) {
        return linkSize - linkSize / 64;
    }

    /** At least the encoded size. The session is also the partition key, which a batch repeats. */
    private static long size(ServiceBusMessage message) {
        long size = PER_MESSAGE
                + bodySize(message)
                + bytes(message.getRawAmqpMessage().getDeliveryAnnotations().get(PADDING))
                + 3 * bytes(message.getSessionId())
                + bytes(message.getCorrelationId())
                + bytes(message.getContentType());
        for (Map.Entry<String, Object> property :
                message.getApplicationProperties().entrySet()) {
            size += PER_PROPERTY + bytes(property.getKey()) + bytes(property.getValue());
        }
        return size;
    }

    private static long bodySize(ServiceBusMessage message) {
        return message.getRawAmqpMessage().getBody().getFirstData().length;
    }

    private static long bytes(@Nullable Object text) {
        return text == null ? 0 : text.toString().getBytes(UTF_8).length;
    }
}

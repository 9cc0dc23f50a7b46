package io.tidings.rabbitmq;

import static java.util.Objects.requireNonNullElse;

import com.rabbitmq.client.AMQP;
import io.tidings.spi.Delivery;
import io.tidings.spi.Envelope;
import java.util.Map;

/**
 * A message that the broker has handed to a channel.
 *
 * @param notes those of the {@link Parcel}
 * @param brokerHeaders all headers as they came, with those that the broker added
 */
record Arrival(
        long tag,
        boolean redelivered,
        Envelope envelope,
        Map<String, String> notes,
        Map<String, Object> brokerHeaders) {
    /** The note that carries the deliveries of earlier copies. */
    static final String EARLIER_DELIVERIES = "deliveries";

    /** Low enough that no delivery limit in practical use is reached, whoever made the queue. */
    private static final int MOST_RETURNS = 3;

    static Arrival of(com.rabbitmq.client.Envelope frame, AMQP.BasicProperties properties, byte[] body) {
        Parcel parcel = WireFormat.decode(properties, body);
        return new Arrival(
                frame.getDeliveryTag(),
                frame.isRedeliver(),
                parcel.envelope(),
                parcel.notes(),
                requireNonNullElse(properties.getHeaders(), Map.of()));
    }

    /** See {@link Delivery#count()}. */
    int count() {
        return Math.clamp(1 + number(EARLIER_DELIVERIES) + returns(), 1, Integer.MAX_VALUE);
    }

    /** How often this copy went back to its queue, as far as the broker says. */
    long returns() {
        if (!redelivered) {
            return 0;
        } else if (brokerHeaders.get("x-delivery-count") instanceof Number count) {
            return count.longValue();
        }
        return brokerCounts() ? 0 : 1;
    }

    /**
     * Whether the count has to move to a fresh copy before the message runs: a classic queue would forget it at the
     * next crash, and a quorum queue drops a message once its own count passes a limit that we cannot see.
     */
    boolean needsFreshCopy() {
        return redelivered && (!brokerCounts() || returns() >= MOST_RETURNS);
    }

    /** A note that holds a number, or 0. */
    long number(String note) {
        String text = notes.get(note);
        try {
            return text == null ? 0 : Long.parseLong(text);
        } catch (NumberFormatException foreign) {
            return 0;
        }
    }

    private boolean brokerCounts() {
        return brokerHeaders.containsKey("x-delivery-count") || brokerHeaders.containsKey("x-acquired-count");
    }
}

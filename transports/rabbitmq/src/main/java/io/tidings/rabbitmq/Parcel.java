package io.tidings.rabbitmq;

import io.tidings.spi.Envelope;
import java.time.Duration;
import java.util.Map;

/**
 * A message to publish.
 *
 * @param notes what the transport records on this copy for itself; the core never sees them
 */
record Parcel(Envelope envelope, Map<String, String> notes, Duration delay) {
    static Parcel of(Envelope envelope, Duration delay) {
        return new Parcel(envelope, Map.of(), delay);
    }

    static Parcel noted(Envelope envelope, Map<String, String> notes) {
        return new Parcel(envelope, notes, Duration.ZERO);
    }

    /** A copy whose first delivery has this {@linkplain Delivery#count() count}. */
    static Parcel counted(Envelope envelope, int count) {
        return noted(envelope, Map.of(Arrival.EARLIER_DELIVERIES, Integer.toString(count - 1)));
    }
}

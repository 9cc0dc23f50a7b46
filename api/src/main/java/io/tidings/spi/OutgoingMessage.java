package io.tidings.spi;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A message to store.
 *
 * @param delay zero unless the transport {@link ISupportsDelayedDelivery}
 * @param deduplicationId null unless the transport {@link ISupportsDeduplication}
 */
public record OutgoingMessage(
        Envelope envelope, Duration delay, @Nullable String deduplicationId) {
    public static OutgoingMessage of(Envelope envelope) {
        return new OutgoingMessage(envelope, Duration.ZERO, null);
    }
}

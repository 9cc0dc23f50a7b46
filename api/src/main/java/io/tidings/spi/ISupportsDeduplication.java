package io.tidings.spi;

import io.tidings.Address;

/**
 * Drops a message whose {@link OutgoingMessage#deduplicationId()} its destination took within {@link
 * ITransportContext#deduplicationWindow()}. Redeliveries and replays are never dropped.
 */
public interface ISupportsDeduplication {
    default boolean deduplicates(Address destination) {
        return true;
    }
}

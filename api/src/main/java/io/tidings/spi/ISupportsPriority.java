package io.tidings.spi;

import io.tidings.Address;

/** Hands out messages with a higher {@link Envelope#priority()} first. */
public interface ISupportsPriority {
    default boolean honoursPriority(Address destination) {
        return true;
    }
}

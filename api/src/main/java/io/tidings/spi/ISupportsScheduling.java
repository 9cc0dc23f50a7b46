package io.tidings.spi;

import io.tidings.Address;
import java.time.Instant;

/** Sends at an instant, and can take the message back until then. */
public interface ISupportsScheduling {
    /** Stores a message, whose own delay is zero, until it is due. Returns a token that any instance can cancel. */
    String schedule(Address destination, OutgoingMessage message, Instant due);

    /**
     * Removes a scheduled message, and returns whether it was still waiting.
     *
     * @throws IllegalArgumentException if this transport could not have made the token
     */
    boolean cancel(String token);
}

package io.tidings.spi;

/**
 * A delivery to move to the dead letters of its source.
 *
 * @param envelope what to keep: the same body, with the reason in its headers
 */
public record Parking(Delivery delivery, Envelope envelope) {}

package io.tidings.spi;

import java.time.Duration;

/**
 * A delivery to try again.
 *
 * @param envelope what the next delivery carries: the same body, with the core's count of attempts in its headers
 */
public record Redelivery(Delivery delivery, Envelope envelope, Duration delay) {}

package io.tidings;

import java.time.Duration;

/** How long to wait after a failure. */
@FunctionalInterface
public interface IBackoff {
    /** Returns the wait after the given attempt has failed. The first attempt is 1. */
    Duration after(int attempt);

    /** Doubles from {@code initial} up to {@code max}. Each wait is up to a fifth longer at random, but never above {@code max}. */
    static IBackoff exponential(Duration initial, Duration max) {
        return new ExponentialBackoff(
                Limits.checkDuration("initial delay", initial), Limits.checkDuration("maximum delay", max));
    }
}

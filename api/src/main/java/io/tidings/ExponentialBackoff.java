package io.tidings;

import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;

/** {@link IBackoff#exponential}, as a type of its own so that the start-up log can describe it. */
record ExponentialBackoff(Duration initial, Duration max) implements IBackoff {
    @Override
    public Duration after(int attempt) {
        double jitter = 1 + ThreadLocalRandom.current().nextDouble(0.2);
        double nanos = Math.scalb(initial.toNanos() * jitter, attempt - 1);
        return Duration.ofNanos(Math.min((long) nanos, max.toNanos()));
    }

    @Override
    public String toString() {
        return brief(initial) + " doubling to " + brief(max);
    }

    private static String brief(Duration duration) {
        return duration.toString().substring("PT".length()).toLowerCase(Locale.ROOT);
    }
}

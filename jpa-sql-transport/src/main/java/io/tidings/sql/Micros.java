package io.tidings.sql;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.TimeUnit;

/** The schema's unit of time: microseconds, since 1970 for an instant. No time zone can touch a number. */
final class Micros {
    private Micros() {}

    /** Rounds up, so that no delay ends early. */
    static long of(Duration duration) {
        return TimeUnit.MICROSECONDS.convert(duration.plusNanos(999));
    }

    /** Rounds down, and stops at the ends of the range. */
    static long of(Instant instant) {
        return TimeUnit.MICROSECONDS.convert(Duration.ofSeconds(instant.getEpochSecond(), instant.getNano()));
    }

    static Duration toDuration(long micros) {
        return Duration.of(micros, ChronoUnit.MICROS);
    }

    static Instant toInstant(long micros) {
        return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
    }
}

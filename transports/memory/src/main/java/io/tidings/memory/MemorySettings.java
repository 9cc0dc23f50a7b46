package io.tidings.memory;

import io.tidings.spi.Settings;
import java.time.Duration;
import java.util.Set;

/**
 * The configuration under {@code tidings.memory}.
 *
 * @param capacity how many messages and dead letters together a queue or subscription holds
 */
record MemorySettings(int capacity, FullMode fullMode, Duration lockDuration) {
    private static final String CAPACITY = "memory.capacity";
    private static final String FULL_MODE = "memory.full-mode";
    private static final String LOCK_DURATION = "memory.lock-duration";

    static final Set<String> KEYS = Set.of(CAPACITY, FULL_MODE, LOCK_DURATION);

    enum FullMode {
        WAIT,
        FAIL
    }

    static MemorySettings read(Settings settings) {
        return new MemorySettings(
                settings.integer(CAPACITY, 1).orElse(10_000),
                settings.choice(FULL_MODE, FullMode.class).orElse(FullMode.WAIT),
                settings.positiveDuration(LOCK_DURATION).orElse(Duration.ofSeconds(30)));
    }
}

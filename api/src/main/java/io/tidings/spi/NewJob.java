package io.tidings.spi;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A job to store.
 *
 * @param arguments well-formed text without U+0000, which must come back unchanged
 * @param runAt when it is due, or null if that is {@code delay} from now
 */
public record NewJob(
        String id,
        String type,
        String arguments,
        @Nullable String schedule,
        @Nullable Instant runAt,
        Duration delay) {
    public Instant dueAt(Instant now) {
        return runAt != null ? runAt : now.plus(delay);
    }
}

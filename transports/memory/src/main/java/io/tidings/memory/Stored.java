package io.tidings.memory;

import io.tidings.spi.Envelope;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One source's copy of a message. Guarded by the broker's lock. */
final class Stored {
    Envelope envelope;
    final @Nullable String key;
    Instant due;

    /** What cancels it, if it was scheduled. */
    final @Nullable String token;

    /** Orders messages that fall due at the same instant. */
    long sequence;

    int deliveries;

    /** Whether it has fallen due once, and so has joined its key's order. */
    boolean admitted;

    Stored(Envelope envelope, Instant due, @Nullable String token) {
        this.envelope = envelope;
        this.key = envelope.partitionKey();
        this.due = due;
        this.token = token;
    }
}

package io.tidings.servicebus;

import java.time.Instant;

/** The namespace's time, by which delays fall due. It is this machine's until an answer proves that they differ. */
final class BrokerClock {
    /** An HTTP date has whole seconds, and may be cached for one more. */
    private static final long RESOLUTION_MILLIS = 2_000;

    private volatile long offsetMillis;

    /** Takes note of the date, or 0, on the answer to a request. All times are in epoch milliseconds. */
    void observe(long asked, long date, long answered) {
        if (date != 0) {
            long latestOffset = date + RESOLUTION_MILLIS - asked;
            // The latest possible offset makes a delay late rather than early.
            offsetMillis = date <= answered && latestOffset >= 0 ? 0 : latestOffset;
        }
    }

    Instant now() {
        return Instant.now().plusMillis(offsetMillis);
    }
}

package io.tidings.servers;

import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

final class Patience {
    private Patience() {}

    /** Waits 90 seconds, or -Dpatience. Polls on the calling thread, because inside a server only that one has the application's context. */
    static ConditionFactory eventually() {
        return Awaitility.await()
                .pollInSameThread()
                .dontCatchUncaughtExceptions()
                .atMost(Duration.ofSeconds(Long.getLong("patience", 90)));
    }
}

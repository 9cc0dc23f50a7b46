package io.tidings.core.send;

import io.tidings.Limits;
import io.tidings.MessageHeaders;
import io.tidings.core.host.IWork;
import io.tidings.spi.Envelope;
import org.jspecify.annotations.Nullable;

/** The correlation id of the message that the current thread is handling, which its sends inherit. */
public final class Correlation {
    private static final ThreadLocal<@Nullable String> CURRENT = new ThreadLocal<>();

    private Correlation() {}

    /** Runs work on behalf of a message. */
    public static void inherit(Envelope handled, IWork work) throws Exception {
        String id = handled.headers().get(MessageHeaders.CORRELATION_ID);
        if (id == null || id.length() > Limits.MAX_NAME_LENGTH) {
            work.run();
            return;
        }
        CURRENT.set(id);
        try {
            work.run();
        } finally {
            CURRENT.remove();
        }
    }

    static @Nullable String current() {
        return CURRENT.get();
    }
}

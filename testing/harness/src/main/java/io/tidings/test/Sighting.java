package io.tidings.test;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidings.Address;
import io.tidings.core.host.SafeText;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One thing that happened to a message.
 *
 * @param reason why it was retried or parked, if that is known
 */
record Sighting(
        Kind kind, Object message, Address place, @Nullable String reason) {
    enum Kind {
        SENT,
        HANDLED,
        RETRIED,
        PARKED,
        SKIPPED;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    @Override
    public String toString() {
        String text = message instanceof byte[] body ? new String(body, UTF_8) : message.toString();
        return kind + " " + SafeText.line(text) + (kind == Kind.SENT ? " to " : " in ") + place
                + (reason == null ? "" : ": " + reason);
    }
}

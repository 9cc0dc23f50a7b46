package io.tidings;

import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A parked message.
 *
 * @param entryId tells this entry from the others of its source, as one message id can be parked twice
 * @param source where it failed
 * @param headers the original headers, and those that say why it was parked
 * @param body the original bytes
 */
public record DeadLetter(
        String entryId, Address.Source source, Instant parkedAt, Map<String, String> headers, byte[] body) {
    public String messageId() {
        return headers.getOrDefault(MessageHeaders.ID, "");
    }

    /** The wire name of its type, or an empty string if it came without one. */
    public String type() {
        return headers.getOrDefault(MessageHeaders.TYPE, "");
    }

    /**
     * The handler's own reason, or one of {@code max-attempts}, {@code non-retryable}, {@code unreadable}, {@code
     * expired}, {@code crashed}, {@code rejected} and {@code no-handler}, with any detail after a colon.
     */
    public String reason() {
        return headers.getOrDefault(MessageHeaders.DEAD_LETTER_REASON, "");
    }

    /** The start of the last failure's stack trace, or an empty string. */
    public String stackTrace() {
        return headers.getOrDefault(MessageHeaders.DEAD_LETTER_STACK_TRACE, "");
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof DeadLetter that && entryId.equals(that.entryId) && source.equals(that.source);
    }

    @Override
    public int hashCode() {
        return Objects.hash(entryId, source);
    }

    @Override
    public String toString() {
        return "dead letter " + entryId + " of " + source;
    }
}

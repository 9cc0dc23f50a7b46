package io.tidings.spi;

import static java.util.Objects.requireNonNull;

import io.tidings.DeadLetter;
import io.tidings.MessageHeaders;
import io.tidings.SendOptions;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A message as a transport sees it. Neither part is copied, so neither may be changed.
 *
 * @param headers text that must come back unchanged, whatever characters it holds. {@link MessageHeaders#ID} is always
 *     among them: for a foreign message without one, the transport adds an id, a stable one if the broker has any
 */
public record Envelope(Map<String, String> headers, byte[] body) {
    private static final Set<String> HISTORY = Set.of(
            MessageHeaders.ATTEMPTS,
            MessageHeaders.UNMATCHED,
            MessageHeaders.ISOLATED,
            MessageHeaders.DEADLINE,
            MessageHeaders.DEAD_LETTER_REASON,
            MessageHeaders.DEAD_LETTER_STACK_TRACE,
            MessageHeaders.DEAD_LETTER_TIME);

    /** What to send when a dead letter is replayed: the original, without its attempts, deadline and reason. */
    public static Envelope replayOf(DeadLetter letter) {
        Map<String, String> headers = new HashMap<>(letter.headers());
        headers.keySet().removeAll(HISTORY);
        return new Envelope(headers, letter.body());
    }

    public String id() {
        return requireNonNull(headers.get(MessageHeaders.ID), "The envelope has no message.id header.");
    }

    public @Nullable String partitionKey() {
        String key = headers.get(MessageHeaders.PARTITION_KEY);
        return key == null || key.isEmpty() ? null : key;
    }

    /** 0 to 9, highest first. */
    public int priority() {
        String digit = headers.get(MessageHeaders.PRIORITY);
        int priority = digit == null || digit.length() != 1 ? -1 : Character.digit(digit.charAt(0), 10);
        return priority < 0 ? SendOptions.NORMAL_PRIORITY : priority;
    }

    /** A copy with one header set. */
    public Envelope with(String header, String value) {
        Map<String, String> changed = new HashMap<>(headers);
        changed.put(header, value);
        return new Envelope(changed, body);
    }
}

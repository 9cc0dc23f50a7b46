package io.tidings;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What a queue or subscription holds, over all nodes.
 *
 * @param backlog the messages not yet completed or parked, as far as the transport can count them
 * @param oldestAge how long the oldest due message has waited; null if there is none or the transport cannot tell
 * @param idleFor how long it has had no consumer, at least; zero if it has one, null if the transport cannot tell
 */
public record SourceStatus(
        Address.Source source,
        long backlog,
        @Nullable Duration oldestAge,
        long deadLetters,
        @Nullable Duration idleFor) {}

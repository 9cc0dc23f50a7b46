package io.tidings;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How this node is consuming one source. The totals count from the consumer's start.
 *
 * @param handlers the names of its handlers
 * @param held the messages that it has fetched and not yet settled
 * @param problem why it is {@link State#FAILING} or {@link State#STUCK}
 */
public record ConsumerStatus(
        Address.Source source,
        List<String> handlers,
        State state,
        int held,
        long completed,
        long retried,
        long parked,
        @Nullable String problem) {
    public enum State {
        /** The application is not ready yet, or the source has not been reached yet. */
        STARTING,
        RUNNING,
        /** Paused by {@link IMessageAdmin#pause}, or disabled in the configuration. */
        PAUSED,
        /** It cannot receive, and keeps trying. */
        FAILING,
        /** A handler has left a message unsettled for longer than {@code tidings.stuck-after}. */
        STUCK
    }
}

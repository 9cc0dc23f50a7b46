package io.tidings;

import java.time.Instant;

/** Sends messages at a later time, unless they are cancelled first. Both join the current transaction. */
public interface IMessageScheduler {
    /**
     * Enqueues a message at an instant, or publishes it if its type is routed to a topic and to no queue.
     *
     * @return a token for {@link #cancel}, which any node can use, also after a restart
     */
    default String schedule(Object message, Instant due) {
        return schedule(message, due, SendOptions.defaults());
    }

    String schedule(Object message, Instant due, SendOptions options);

    /** Like {@link #schedule(Object, Instant)}, but always publishes. */
    default String schedulePublish(Object message, Instant due) {
        return schedulePublish(message, due, SendOptions.defaults());
    }

    String schedulePublish(Object message, Instant due, SendOptions options);

    /**
     * Returns whether the message was still waiting. If so, it will not be delivered.
     *
     * @throws UnsupportedOperationException inside a transaction, if a broker holds the message, since a rollback could
     *     not bring it back
     */
    boolean cancel(String token);
}

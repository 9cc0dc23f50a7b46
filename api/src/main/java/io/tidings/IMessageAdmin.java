package io.tidings;

import java.time.Duration;
import java.util.List;

/** Watches and steers messaging while the application runs. */
public interface IMessageAdmin {
    /** This node's consumers, one for each source. */
    List<ConsumerStatus> consumers();

    /**
     * Stops this node taking messages from a source. Running handlers finish, and the rest goes back. If the node
     * holds none, this waits up to five seconds for it to let go of the source.
     *
     * @throws IllegalArgumentException if this node does not consume it
     */
    void pause(Address.Source source);

    void resume(Address.Source source);

    /** This application's queues and subscriptions, and those of others that the transport can list. */
    List<SourceStatus> sources();

    /** The subscriptions that nobody has consumed for at least this long, such as that of a renamed bean. */
    List<SourceStatus> idleSubscriptions(Duration idleFor);

    /** Moves the waiting messages of one source to another, and returns their number. */
    long moveBacklog(Address.Source from, Address.Source to);

    /**
     * Deletes a subscription and the messages that wait in it.
     *
     * @throws IllegalStateException if this node consumes it
     */
    void deleteSubscription(Address.Subscription subscription);
}

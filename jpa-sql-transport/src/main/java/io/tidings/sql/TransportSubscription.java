package io.tidings.sql;

import io.tidings.Address;
import io.tidings.Limits;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import org.jspecify.annotations.Nullable;

/**
 * A destination that exists: a subscription, a queue (with no topic) or a topic (with no name). Times are microseconds
 * since 1970 on the database's clock.
 */
@Entity
@Table(name = "tidings_subscription")
public class TransportSubscription {
    /**
     * The source id, except for a queue that a send created inside the application's transaction. That row has an id of
     * its own, so that nobody waits for the transaction, and the queue may then have several rows.
     */
    @Id
    @Column(name = "id", nullable = false)
    long id;

    /** The fingerprint of the address. */
    @Column(name = "source_id", nullable = false)
    long sourceId;

    /** On a subscription, the fingerprint of its topic. */
    @Column(name = "topic_id")
    @Nullable
    Long topicId;

    @Column(name = "topic", length = Limits.MAX_NAME_LENGTH)
    @Nullable
    String topic;

    @Column(name = "name", length = Limits.MAX_NAME_LENGTH)
    @Nullable
    String name;

    /** Until when it counts as consumed. Open receivers keep this a little ahead. */
    @Column(name = "consumed_until", nullable = false)
    long consumedUntil;

    /** When a temporary subscription is deleted, unless its owner moves this on. */
    @Column(name = "expires_at")
    @Nullable
    Long expiresAt;

    protected TransportSubscription() {}

    TransportSubscription(Address address, long now) {
        this.sourceId = Fingerprints.of(address);
        this.id = sourceId;
        this.consumedUntil = now;
        if (address instanceof Address.Topic) {
            this.topic = address.name();
        } else {
            this.name = address.name();
        }
        if (address instanceof Address.Subscription subscription) {
            this.topic = subscription.topic().name();
            this.topicId = Fingerprints.of(subscription.topic());
        }
    }

    static Address.Source source(@Nullable String topic, String name) {
        return topic == null ? new Address.Queue(name) : new Address.Topic(topic).subscription(name);
    }
}

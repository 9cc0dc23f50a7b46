package io.tidings.sql;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import org.jspecify.annotations.Nullable;

/**
 * A message in a queue or subscription, or a <em>turn</em>: a row with no content that asks for a look at one partition
 * key. Times are microseconds since 1970 on the database's clock.
 *
 * <p>Claims scan only rows whose {@code visibleAt} has passed. That one column serves delay, lease and back-off.
 *
 * <p>A keyed message starts out <em>waiting</em>, with no {@code visibleAt}, so that no backlog of blocked keys is ever
 * scanned. A claim that meets a turn deletes it and, if no message <em>holds</em> that key, leases the key's oldest due
 * message, which then holds the key until it is deleted. Two rules keep every key moving, with no lock between senders
 * and consumers:
 *
 * <ul>
 *   <li>A keyed message commits together with a turn that is visible when the message falls due.
 *   <li>The deletion of a keyed message commits together with a turn, or with an <em>heir</em>: the key's oldest due
 *       message, which takes over the key and becomes visible.
 * </ul>
 *
 * <p>So a turn is only ever dropped for a held key while the holder's turn or heir is still to come. A spare turn does no
 * harm. A unique index lets one message hold a key, even when two claims disagree on the oldest because its sender
 * committed late.
 */
@Entity
@Table(name = "tidings_message")
public class TransportMessage {
    @Id
    @Column(name = "id", nullable = false)
    long id;

    @Column(name = "source_id", nullable = false)
    long sourceId;

    /** When it first fell due, which with the id is its place in its key's order. */
    @Column(name = "due_at", nullable = false)
    long dueAt;

    @Column(name = "visible_at")
    @Nullable
    Long visibleAt;

    /** The token that may settle it: that of its latest claim, or of its schedule until it is claimed. */
    @Column(name = "lease")
    @Nullable
    Long lease;

    @Column(name = "waiting_key")
    @Nullable
    Long waitingKey;

    @Column(name = "held_key")
    @Nullable
    Long heldKey;

    @Column(name = "turn_key")
    @Nullable
    Long turnKey;

    @Column(name = "deliveries", nullable = false)
    int deliveries;

    @Column(name = "body_size", nullable = false)
    int bodySize;

    @Column(name = "priority", nullable = false)
    short priority;

    @Column(name = "headers", length = Entities.UNBOUNDED)
    byte @Nullable [] headers;

    @Column(name = "body", length = Entities.UNBOUNDED)
    byte @Nullable [] body;

    protected TransportMessage() {}

    TransportMessage(long sourceId, NewRow row, long now) {
        this.sourceId = sourceId;
        this.dueAt = now + row.delay();
        this.priority = row.priority();
        if (row.isTurn()) {
            this.turnKey = row.key();
        } else {
            this.waitingKey = row.key() == NewRow.NO_KEY ? null : row.key();
            this.headers = row.headers();
            this.body = row.body();
            this.bodySize = row.body().length;
        }
        this.visibleAt = waitingKey == null ? dueAt : null;
    }
}

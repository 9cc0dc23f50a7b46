package io.tidings.rabbitmq;

import io.tidings.spi.Envelope;
import java.time.Duration;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A message that an {@link OrderedIntake} holds, from its arrival to its completion. That intake's lock guards it. */
final class HeldMessage {
    /** Its place among the source's held messages, which it keeps through copies and changes of consumer. */
    final long sequence;

    /** What a receipt calls it. Sequences will not do, as two consumers may have given out the same one. */
    long number;

    final @Nullable String key;
    Envelope envelope;
    int count;
    /** Whether the tag belongs to the shelf's channel rather than the queue's. */
    boolean shelved;

    long tag;
    /** When it became its key's turn, by {@link System#nanoTime}. */
    long turnSince;

    @Nullable
    Sleep sleep;

    /**
     * The wait for a retry. This node's timer ends it. After a change of consumer the timer starts afresh, since
     * another node's clock cannot be trusted, and a reminder that went through the delay queues ends it sooner.
     */
    record Sleep(String reminder, Duration length, long since) {
        static Sleep of(Duration length) {
            return new Sleep(UUID.randomUUID().toString(), length, System.nanoTime());
        }

        boolean isOver(long now) {
            return now - since >= length.toNanos();
        }
    }

    /** What all copies of one message share. */
    record Identity(long sequence, String id) {}

    HeldMessage(long sequence, Arrival arrival) {
        this.sequence = sequence;
        key = arrival.envelope().partitionKey();
        envelope = arrival.envelope();
        count = arrival.count();
        tag = arrival.tag();
    }
}

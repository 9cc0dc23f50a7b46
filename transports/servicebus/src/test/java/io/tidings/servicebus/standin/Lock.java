package io.tidings.servicebus.standin;

import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.UUID;

/** A consumer's hold on one message. In a session, the session's lock decides when it ends. */
final class Lock {
    final UUID token = UUID.randomUUID();
    final ConsumerLink owner;
    final Stored stored;
    Instant until;

    Lock(ConsumerLink owner, Stored stored) {
        this.owner = owner;
        this.stored = stored;
        renew();
    }

    Instant renew() {
        until = Instant.now().plus(owner.store.description.lockDuration());
        return until;
    }

    /** The token in the byte order of a .NET GUID. */
    byte[] tag() {
        long high = token.getMostSignificantBits();
        return ByteBuffer.allocate(16)
                .putInt(Integer.reverseBytes((int) (high >>> 32)))
                .putShort(Short.reverseBytes((short) (high >>> 16)))
                .putShort(Short.reverseBytes((short) high))
                .putLong(token.getLeastSignificantBits())
                .array();
    }
}

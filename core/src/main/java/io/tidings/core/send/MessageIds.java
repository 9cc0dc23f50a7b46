package io.tidings.core.send;

import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;

/** Makes ids in the form of UUIDs: random bits drawn once for each process, then counted up, so no send waits for entropy. */
public final class MessageIds {
    private static final SecureRandom SEED = new SecureRandom();
    private static final long HIGH = (SEED.nextLong() & ~0xF000L) | 0x8000L;
    private static final AtomicLong LOW = new AtomicLong(SEED.nextLong());

    private MessageIds() {}

    public static String next() {
        return new UUID(HIGH, (LOW.incrementAndGet() & (-1L >>> 2)) | Long.MIN_VALUE).toString();
    }

    /** A short random name, for something that belongs to one running instance. */
    public static String instanceName() {
        return HexFormat.of().toHexDigits(SEED.nextLong(), 12);
    }
}

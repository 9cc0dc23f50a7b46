package io.tidings.sql;

import io.tidings.Address;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/**
 * Stands in for text in indexes. A fingerprint is short, needs no look-up, and compares exactly under every collation.
 * Stored rows hold these values, so the way they are made can never change.
 */
final class Fingerprints {
    private Fingerprints() {}

    static long of(Address address) {
        if (address instanceof Address.Subscription subscription) {
            return number("subscription", subscription.topic().name(), subscription.name());
        }
        return number(address instanceof Address.Topic ? "topic" : "queue", address.name());
    }

    /** 64 bits, never zero. Enough for the names or keys that are in use at one time. */
    static long number(String... parts) {
        long number = ByteBuffer.wrap(digest(parts)).getLong();
        return number == 0 ? 1 : number;
    }

    /** 128 bits in 32 characters, for ids that must never be mistaken for each other. */
    static String text(String... parts) {
        return HexFormat.of().formatHex(digest(parts), 0, 16);
    }

    private static byte[] digest(String... parts) {
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            for (String part : parts) {
                ByteBuffer bytes = ByteBuffer.allocate(Integer.BYTES + Character.BYTES * part.length());
                bytes.putInt(part.length()).asCharBuffer().put(part);
                digest.update(bytes.array());
            }
            return digest.digest();
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JVM has SHA-256.", e);
        }
    }
}

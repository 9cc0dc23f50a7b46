package io.tidings.sql;

import java.security.SecureRandom;

/**
 * What settles one delivery.
 *
 * @param lease the token of the claim; the row has another once it is handed out again
 * @param deliveries the row's count after that claim
 */
record Receipt(long id, long lease, long dueAt, int deliveries, boolean keyed) {
    private static final SecureRandom RANDOM = new SecureRandom();

    /** A random token. Nodes that were cloned from one image must not agree on it. */
    static long newLease() {
        return RANDOM.nextLong();
    }
}

package io.tidings.sql;

import io.tidings.spi.Redelivery;

/**
 * How a lease ends while its message stays.
 *
 * @param delay in {@link Micros}; negative to go back to its old place
 * @param headers empty to keep the old ones
 */
record Release(Receipt receipt, long delay, int deliveries, byte[] headers) {
    /** For a message that no handler has seen. */
    static Release uncounted(Receipt receipt) {
        return new Release(receipt, -1, receipt.deliveries() - 1, new byte[0]);
    }

    /** For a message whose outcome nobody knows. */
    static Release counted(Receipt receipt) {
        return new Release(receipt, -1, receipt.deliveries(), new byte[0]);
    }

    static Release retry(Receipt receipt, Redelivery redelivery) {
        return new Release(
                receipt,
                Micros.of(redelivery.delay()),
                0,
                HeaderCodec.encode(redelivery.envelope().headers()));
    }
}

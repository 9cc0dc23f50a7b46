package io.tidings.chaos;

import io.tidings.MessageRoute;
import io.tidings.PartitionKey;

/** What the shop sends. Every message has a number that no other has. */
final class Messages {
    private Messages() {}

    /** Sent and handled outside transactions, so at least once. */
    @MessageRoute(queue = "notices")
    record Notice(long number) {}

    /** Sent in the transaction that records the sale, and invoiced in another, so exactly once. */
    @MessageRoute(queue = "sales")
    record Sale(long number) {}

    /** Like a sale, and invoiced in the order of the numbers within its account. */
    @MessageRoute(queue = "postings")
    record Posting(long number, @PartitionKey String account) {}
}

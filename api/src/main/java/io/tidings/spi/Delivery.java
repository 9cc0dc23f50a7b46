package io.tidings.spi;

import io.tidings.Address;

/**
 * One handing-out of a stored message. The message stays hidden from other consumers until this delivery is settled,
 * its lease runs out, or its receiver closes.
 *
 * @param count how often the message has been handed out, this time included, since it was sent or last {@linkplain
 *     ISupportsRedeliveryDelay#redeliver redelivered}. It must grow when a consumer dies holding the message
 * @param receipt the transport's own handle. It belongs to this delivery alone: once stale, it disturbs no later one
 */
public record Delivery(Address.Source source, Envelope envelope, int count, Object receipt) {}

/**
 * Queues and topics in a relational database. The public types are the provider and the entities; {@link
 * io.tidings.sql.TransportMessage} explains how rows are leased and how keys keep their order.
 */
@NullMarked
package io.tidings.sql;

import org.jspecify.annotations.NullMarked;

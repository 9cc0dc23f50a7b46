/**
 * The Kafka transport. Kafka remembers one position for each partition, so what became of single records lives in a
 * {@link io.tidings.kafka.Ledger} and is committed beside that position as a {@link io.tidings.kafka.Checkpoint}.
 */
@NullMarked
package io.tidings.kafka;

import org.jspecify.annotations.NullMarked;

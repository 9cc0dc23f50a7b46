/**
 * Queues and subscriptions on RabbitMQ, over AMQP 0-9-1 and with no plugin. A message leaves through the {@code
 * Publisher} and arrives through an {@code Intake}. Whenever one moves between queues, its copy is confirmed before the
 * original is acknowledged.
 */
@NullMarked
package io.tidings.rabbitmq;

import org.jspecify.annotations.NullMarked;

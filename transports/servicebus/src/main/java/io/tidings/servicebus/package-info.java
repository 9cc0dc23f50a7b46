/**
 * The Azure Service Bus transport. Service Bus cannot send to one subscription, so each durable subscription forwards
 * to a queue of its own, and that queue is what is consumed, retried on and replayed to.
 */
@NullMarked
package io.tidings.servicebus;

import org.jspecify.annotations.NullMarked;

/** The {@code memory} transport: bounded queues and subscriptions on the heap, which end with the process. */
@NullMarked
package io.tidings.memory;

import org.jspecify.annotations.NullMarked;

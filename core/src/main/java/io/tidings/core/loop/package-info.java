/**
 * The receive loop that handlers, jobs, replies and the outbox share: fetch as much as the workers can use, keep the
 * leases alive, and settle in batches. It knows nothing of types or retry policies.
 */
@NullMarked
package io.tidings.core.loop;

import org.jspecify.annotations.NullMarked;

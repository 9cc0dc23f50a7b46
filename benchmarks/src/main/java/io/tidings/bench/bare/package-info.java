/**
 * Each service's own client, used by hand, on one thread: the same JSON and durability, but no headers, container,
 * retries or leases. It shows what the service allows on this machine.
 */
@NullMarked
package io.tidings.bench.bare;

import org.jspecify.annotations.NullMarked;

/**
 * Each service's own client, used by hand, with the same JSON and durability but no headers, container or retries.
 * It shows what the service allows on this machine. A laden client also stores what Tidings' formats require, and so
 * shows what those allow.
 */
@NullMarked
package io.tidings.bench.bare;

import org.jspecify.annotations.NullMarked;

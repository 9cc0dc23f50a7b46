/** Tidings as an application meets it: in Weld, with JTA, injected interfaces, and default settings but for concurrency. */
@NullMarked
package io.tidings.bench.tidings;

import org.jspecify.annotations.NullMarked;

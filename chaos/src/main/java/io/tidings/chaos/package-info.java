/** Real JVMs and services under a seeded schedule of faults, and a ledger that says whether the guarantees held. */
@NullMarked
package io.tidings.chaos;

import org.jspecify.annotations.NullMarked;

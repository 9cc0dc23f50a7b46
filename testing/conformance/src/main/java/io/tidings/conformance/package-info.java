/** The tests that every transport inherits. Start at {@link io.tidings.conformance.TransportConformance}. */
@NullMarked
package io.tidings.conformance;

import org.jspecify.annotations.NullMarked;

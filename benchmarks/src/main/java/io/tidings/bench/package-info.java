/** Runs each contender of a suite in fresh JVMs, in turn, and reports the medians. */
@NullMarked
package io.tidings.bench;

import org.jspecify.annotations.NullMarked;

/** Runs the core in a CDI container: finds the handlers, and supplies configuration, threads, JTA and the lifecycle. */
@NullMarked
package io.tidings.cdi;

import org.jspecify.annotations.NullMarked;

/** Real databases, brokers and child processes on loopback, for this project's own tests and benchmarks. */
@NullMarked
package io.tidings.testing.services;

import org.jspecify.annotations.NullMarked;

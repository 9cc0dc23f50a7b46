/** What users would pick instead, each tuned as its documentation advises, and as durable as Tidings. */
@NullMarked
package io.tidings.bench.peers;

import org.jspecify.annotations.NullMarked;

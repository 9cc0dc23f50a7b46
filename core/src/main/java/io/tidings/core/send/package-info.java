/** A message's way out: route, encode, then the transport itself or the outbox. */
@NullMarked
package io.tidings.core.send;

import org.jspecify.annotations.NullMarked;

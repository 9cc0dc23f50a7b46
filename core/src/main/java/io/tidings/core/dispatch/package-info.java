/** A message's way in: find its handler, decode, invoke, and decide between completing, retrying and parking. */
@NullMarked
package io.tidings.core.dispatch;

import org.jspecify.annotations.NullMarked;

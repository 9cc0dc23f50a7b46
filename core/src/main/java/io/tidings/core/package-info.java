/** Puts the core together. {@link io.tidings.core.Messaging} is where a container, or plain Java, starts. */
@NullMarked
package io.tidings.core;

import org.jspecify.annotations.NullMarked;

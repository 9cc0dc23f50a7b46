/** What applications use: start with {@link io.tidings.IQueue}, {@link io.tidings.IPubSub} and {@link io.tidings.Incoming}. */
@NullMarked
package io.tidings;

import org.jspecify.annotations.NullMarked;

/**
 * The contract for transports. A transport implements {@link io.tidings.spi.IMessageTransport} and the {@code
 * ISupports} interfaces for what else it can do; the core decides everything else.
 */
@NullMarked
package io.tidings.spi;

import org.jspecify.annotations.NullMarked;

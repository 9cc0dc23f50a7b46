/** Finds a transport, keeps it connected, and keeps its destinations in place. */
@NullMarked
package io.tidings.core.connection;

import org.jspecify.annotations.NullMarked;

/** What the core needs from the container that it runs in, and the settings and threads that all its parts share. */
@NullMarked
package io.tidings.core.host;

import org.jspecify.annotations.NullMarked;

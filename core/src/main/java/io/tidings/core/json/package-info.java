/** The default wire format: plain JSON in which a message comes back equal or is refused. */
@NullMarked
package io.tidings.core.json;

import org.jspecify.annotations.NullMarked;

/** Readiness, for containers that have MicroProfile Health. */
@NullMarked
package io.tidings.cdi.health;

import org.jspecify.annotations.NullMarked;

/** The operator's page, the JSON API behind it, and the {@link io.tidings.console.AsyncApi} document. */
@NullMarked
package io.tidings.console;

import org.jspecify.annotations.NullMarked;

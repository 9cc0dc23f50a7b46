/** Times every way into Tidings. It needs only CDI and JTA, so the same code runs in Weld SE and in a server. */
@NullMarked
package io.tidings.bench.wide;

import org.jspecify.annotations.NullMarked;

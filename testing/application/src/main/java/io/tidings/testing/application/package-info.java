/** A Tidings application in Weld SE, with JTA and a pool as a server would have them, for programs that run in JVMs of their own. */
@NullMarked
package io.tidings.testing.application;

import org.jspecify.annotations.NullMarked;

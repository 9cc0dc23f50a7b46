/** A Tidings application in Weld SE, with JTA as a server would have it, for programs that run in JVMs of their own. */
@NullMarked
package io.tidings.testing.application;

import org.jspecify.annotations.NullMarked;

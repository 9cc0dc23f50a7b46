/** From a message's class to its wire name, its key and its destinations, and from those to the topology. */
@NullMarked
package io.tidings.core.routing;

import org.jspecify.annotations.NullMarked;

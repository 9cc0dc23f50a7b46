/** Tests an application's messaging: {@link io.tidings.test.TidingsTest} in JUnit, {@link io.tidings.test.WithTidings} in Arquillian. */
@NullMarked
package io.tidings.test;

import org.jspecify.annotations.NullMarked;

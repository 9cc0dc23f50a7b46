package io.tidings.test;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Adds Tidings and the {@link MessagingHarness} to the deployments of an Arquillian test. They run on the memory
 * transport unless {@link #settings} name another.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface WithTidings {
    /** Settings such as {@code tidings.retry.max-attempts=3}, which win over the deployment's. */
    String[] settings() default {};
}

package io.tidings.test;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Runs each test of a JUnit class in a fresh Weld SE container with Tidings on the memory transport. The test's
 * {@code @Inject} fields are filled, and a test method can take a {@link MessagingHarness}.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
@ExtendWith(TidingsJUnitExtension.class)
public @interface TidingsTest {
    /** The beans and portable extensions under test. With none, beans are discovered through {@code beans.xml}. */
    Class<?>[] value() default {};

    /** Settings such as {@code tidings.retry.max-attempts=3}, which win over the application's. */
    String[] settings() default {};
}

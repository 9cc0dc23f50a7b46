package io.tidings.conformance;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Marks a method of a {@link Checks} class as one test. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
@interface Check {
    /** The capabilities that it is about. {@code OptionChecks} proves that the core refuses what a transport lacks. */
    Class<?>[] value() default {};
}

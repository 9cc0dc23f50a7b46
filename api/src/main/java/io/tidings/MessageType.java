package io.tidings;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Gives a message type a wire name that survives renaming its class. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface MessageType {
    /** What {@link MessageHeaders#TYPE} says. */
    String value();

    /** Other names that are read as this type. */
    String[] aliases() default {};
}

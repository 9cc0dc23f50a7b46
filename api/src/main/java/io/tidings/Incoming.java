package io.tidings;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a bean's method as a message handler. Put it on the message parameter, or on the method, whose first parameter
 * is then the message: {@code T} or {@code IReceivedMessage<T>}, where {@code byte[]} stands for any body, undecoded.
 * Further parameters are injected. A returned value answers {@link IQueue#request}.
 *
 * <p>With neither {@link #queue} nor {@link #topic}, the handler listens where its type is routed. A type with no
 * explicit route is received both when enqueued and when published.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.PARAMETER, ElementType.METHOD})
public @interface Incoming {
    String queue() default "";

    String topic() default "";

    /** The subscription's name. The default is {@code <tidings.service>.<bean in kebab case>}. */
    String subscription() default "";

    /** How many messages of the source this node handles at once. 0 leaves it to the configuration. */
    int maxConcurrency() default 0;

    /** How many attempts a message gets before it is parked. 0 leaves it to the retry policy. */
    int maxAttempts() default 0;

    AckMode ack() default AckMode.AUTO;

    /** Skips the events on the topic that this bean has no handler for, instead of retrying and parking them. */
    boolean ignoreOthers() default false;

    /** Gives each running instance a subscription of its own, which goes away with it. Suits cache invalidation. */
    boolean temporary() default false;
}

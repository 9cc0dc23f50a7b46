package io.tidings.jobs;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Describes an {@link IJob}. The settings under {@code tidings.job.<name>} win over these attributes. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Job {
    /** The name under which its jobs are stored, so that the class can be renamed. By default the class name. */
    String name() default "";

    /** Runs a job without arguments at each tick, once across all nodes. See {@link IJobScheduler} for the rules. */
    String cron() default "";

    /** The time zone of {@link #cron}, such as {@code Europe/Berlin}. By default UTC, never the JVM's zone. */
    String zone() default "";

    /** How many jobs of this type one node runs at once. By default 8. */
    int maxConcurrency() default 0;

    /** How many attempts a job gets. By default as many as a message. */
    int maxAttempts() default 0;

    /** After how long an attempt is interrupted and has failed, such as {@code 30s} or {@code 2h}. By default never. */
    String timeout() default "";
}

package io.tidings.core.jobs;

import io.tidings.jobs.IJob;
import io.tidings.jobs.IJobContext;
import java.lang.reflect.Type;
import org.jspecify.annotations.Nullable;

/**
 * An {@link IJob} bean that the container has found.
 *
 * @param argumentType with its type arguments, or {@code Void.class}
 * @param transactional whether the core begins a transaction around each attempt
 * @param invocation calls the bean as the container would
 */
public record JobDefinition(Class<?> bean, Type argumentType, boolean transactional, IInvocation invocation) {
    /** {@link IJob#run}, whose arguments are null for a job that takes none. */
    @FunctionalInterface
    public interface IInvocation {
        void run(@Nullable Object arguments, IJobContext context) throws Exception;
    }

    boolean takesArguments() {
        return !argumentType.equals(Void.class);
    }
}

package io.tidings.core.dispatch;

import io.tidings.Incoming;
import java.lang.reflect.Type;

/**
 * An {@link Incoming} method that the container has found.
 *
 * @param bean the bean's class, which names its subscription
 * @param name how errors and logs name it, such as {@code com.acme.Billing.charge(OrderSubmitted)}
 * @param messageType the body's type, with its type arguments
 * @param transactional whether the core begins a transaction around each attempt
 */
public record HandlerMethod(
        Class<?> bean,
        String name,
        Type messageType,
        Incoming incoming,
        boolean transactional,
        IInvocation invocation) {}

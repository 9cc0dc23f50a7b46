package io.tidings.cdi;

import io.tidings.ConfigurationException;
import jakarta.enterprise.context.ConversationScoped;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.context.SessionScoped;
import jakarta.enterprise.context.spi.Context;
import jakarta.enterprise.context.spi.CreationalContext;
import jakarta.enterprise.inject.spi.Bean;
import jakarta.enterprise.inject.spi.BeanManager;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Calls a bean's method as the container would: on the instance of its scope, through its interceptors, with the
 * parameters injected that the caller does not supply. What is {@link Dependent} lives for one call. The caller provides
 * the request scope and the transaction.
 */
final class Invoker {
    private final BeanManager beans;
    private final Bean<?> bean;
    private final Method method;
    /** The type to ask the container for, or null to take the instance from its context. */
    private final @Nullable Type view;

    private final int[] supplied;
    private final List<InjectedParameter> injectedPerCall = new ArrayList<>();
    /** The arguments that are the same for every call. */
    private final Object[] shared;

    /**
     * @param supplied the positions of the parameters that {@link #invoke} is given
     * @throws ConfigurationException if the method cannot be called like that
     */
    Invoker(BeanMethod target, BeanManager beans, int... supplied) {
        check(target, beans);
        this.beans = beans;
        this.bean = target.owner().bean();
        this.supplied = supplied.clone();
        if (target.owner().ejb()) {
            EjbView ejb = EjbView.of(target);
            this.method = ejb.method();
            this.view = ejb.type();
        } else {
            this.method = target.annotated().getJavaMember();
            this.view = bean.getScope() == Dependent.class ? Object.class : null;
        }
        method.setAccessible(true);
        this.shared = new Object[method.getParameterCount()];
        IntStream.range(0, shared.length)
                .filter(position -> IntStream.of(supplied).noneMatch(taken -> taken == position))
                .forEach(position -> prepare(InjectedParameter.of(target, position, beans)));
    }

    /** Returns what the method returns, and throws what it throws. */
    @Nullable
    Object invoke(@Nullable Object... values) throws Exception {
        @Nullable Object[] arguments = shared.clone();
        for (int i = 0; i < supplied.length; i++) {
            arguments[supplied[i]] = values[i];
        }
        if (view == null && injectedPerCall.isEmpty()) {
            return call(contextualInstance(bean), arguments);
        }
        CreationalContext<?> dependents = beans.createCreationalContext(null);
        try {
            for (InjectedParameter point : injectedPerCall) {
                arguments[point.parameter().getPosition()] = beans.getInjectableReference(point, dependents);
            }
            return call(
                    view == null ? contextualInstance(bean) : beans.getReference(bean, view, dependents), arguments);
        } finally {
            dependents.release();
        }
    }

    private void prepare(InjectedParameter point) {
        if (point.isShareable(beans)) {
            shared[point.parameter().getPosition()] =
                    beans.getInjectableReference(point, beans.createCreationalContext(null));
        } else {
            injectedPerCall.add(point);
        }
    }

    /** Not the client proxy, which does not forward private methods or package-private ones of another package. */
    private <T> Object contextualInstance(Bean<T> scoped) {
        Context context = beans.getContext(scoped.getScope());
        T existing = context.get(scoped);
        return existing != null ? existing : context.get(scoped, beans.createCreationalContext(scoped));
    }

    private @Nullable Object call(Object instance, @Nullable Object[] arguments) throws Exception {
        try {
            return method.invoke(instance, arguments);
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof Exception thrown ? thrown : e;
        }
    }

    private static void check(BeanMethod target, BeanManager beans) {
        if (target.annotated().isStatic()) {
            throw target.mistake("is static, so no interceptor would see it. Make it an instance method.");
        }
        if (new CallAttributes(target, beans).isAsynchronous()) {
            throw target.mistake("is asynchronous, so it would count as done before its work is."
                    + " Let it block until then; it already runs on threads of its own.");
        }
        Class<?> scope = target.owner().bean().getScope();
        if (scope == SessionScoped.class || scope == ConversationScoped.class) {
            throw target.mistake("is in a @" + scope.getSimpleName() + " bean, but runs outside any session."
                    + " Make the bean @ApplicationScoped, @RequestScoped or @Dependent.");
        }
    }
}

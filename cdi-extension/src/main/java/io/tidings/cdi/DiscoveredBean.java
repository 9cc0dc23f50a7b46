package io.tidings.cdi;

import jakarta.enterprise.inject.spi.AnnotatedMethod;
import jakarta.enterprise.inject.spi.AnnotatedType;
import jakarta.enterprise.inject.spi.Bean;
import jakarta.enterprise.inject.spi.ProcessManagedBean;
import jakarta.enterprise.inject.spi.ProcessSessionBean;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An enabled bean, as the container announced it.
 *
 * @param ejbName null unless it is a session bean
 */
record DiscoveredBean(
        Bean<?> bean, AnnotatedType<?> type, @Nullable String ejbName) {
    static DiscoveredBean of(ProcessManagedBean<?> event) {
        String ejbName = event instanceof ProcessSessionBean<?> session ? session.getEjbName() : null;
        return new DiscoveredBean(event.getBean(), event.getAnnotatedBeanClass(), ejbName);
    }

    boolean ejb() {
        return ejbName != null;
    }

    @Nullable
    EjbDescriptor descriptor() {
        return ejbName == null ? null : EjbDescriptor.of(beanClass(), ejbName).orElse(null);
    }

    Class<?> beanClass() {
        return type.getJavaClass();
    }

    /** The methods that pass a test, by name. Of those that override each other, only the nearest one that passes. */
    List<AnnotatedMethod<?>> methods(Predicate<AnnotatedMethod<?>> test) {
        List<AnnotatedMethod<?>> passed = new ArrayList<>();
        for (AnnotatedMethod<?> method : type.getMethods()) {
            if (!method.getJavaMember().isSynthetic() && test.test(method)) {
                passed.add(method);
            }
        }
        return passed.stream()
                .filter(method -> passed.stream().noneMatch(other -> overrides(other, method)))
                .sorted(Comparator.comparing(method -> method.getJavaMember().toString()))
                .toList();
    }

    /** The declaration that a call to a method really runs. */
    AnnotatedMethod<?> implementationOf(AnnotatedMethod<?> method) {
        return methods(other -> overrides(other, method)).stream().findFirst().orElse(method);
    }

    /** A type from an inherited declaration, with the type arguments that this bean gives it. */
    Type resolve(Type declared) {
        return GenericTypes.resolve(declared, beanClass());
    }

    private boolean overrides(AnnotatedMethod<?> lower, AnnotatedMethod<?> upper) {
        Method sub = lower.getJavaMember();
        Method base = upper.getJavaMember();
        Class<?> subType = sub.getDeclaringClass();
        Class<?> baseType = base.getDeclaringClass();
        boolean below = baseType.isAssignableFrom(subType) || (baseType.isInterface() && !subType.isInterface());
        boolean inherited = (base.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0
                || (!Modifier.isPrivate(base.getModifiers())
                        && baseType.getPackageName().equals(subType.getPackageName()));
        return subType != baseType
                && below
                && inherited
                && sub.getName().equals(base.getName())
                && parameterClasses(sub).equals(parameterClasses(base));
    }

    List<Class<?>> parameterClasses(Method method) {
        return Stream.of(method.getGenericParameterTypes())
                .<Class<?>>map(parameter -> GenericTypes.raw(resolve(parameter)))
                .toList();
    }
}

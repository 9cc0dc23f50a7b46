package io.tidings.cdi;

import io.tidings.ConfigurationException;
import jakarta.enterprise.inject.Default;
import jakarta.enterprise.inject.spi.Annotated;
import jakarta.enterprise.inject.spi.AnnotatedParameter;
import jakarta.enterprise.inject.spi.Bean;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.enterprise.inject.spi.InjectionPoint;
import java.lang.annotation.Annotation;
import java.lang.reflect.Member;
import java.lang.reflect.Type;
import java.util.Set;
import java.util.stream.Collectors;

/** A parameter that the container fills. Unlike the container's own injection point, it knows its bean and real type. */
record InjectedParameter(Bean<?> bean, AnnotatedParameter<?> parameter, Type type, Set<Annotation> qualifiers)
        implements InjectionPoint {

    /** @throws ConfigurationException unless exactly one bean fits */
    static InjectedParameter of(BeanMethod method, int position, BeanManager beans) {
        AnnotatedParameter<?> parameter = method.annotated().getParameters().get(position);
        Set<Annotation> qualifiers = parameter.getAnnotations().stream()
                .filter(annotation -> beans.isQualifier(annotation.annotationType()))
                .collect(Collectors.toUnmodifiableSet());
        InjectedParameter point = new InjectedParameter(
                method.owner().bean(),
                parameter,
                method.parameterType(position),
                qualifiers.isEmpty() ? Set.of(Default.Literal.INSTANCE) : qualifiers);
        try {
            beans.validate(point);
            return point;
        } catch (RuntimeException e) {
            throw method.mistake("has a parameter that cannot be injected: " + point + ". Give it exactly one bean. "
                    + e.getMessage());
        }
    }

    /** Whether one reference, a client proxy, serves every call. */
    boolean isShareable(BeanManager beans) {
        return beans.isNormalScope(beans.resolve(beans.getBeans(type, qualifiers.toArray(Annotation[]::new)))
                .getScope());
    }

    @Override
    public Type getType() {
        return type;
    }

    @Override
    public Set<Annotation> getQualifiers() {
        return qualifiers;
    }

    @Override
    public Bean<?> getBean() {
        return bean;
    }

    @Override
    public Member getMember() {
        return parameter.getDeclaringCallable().getJavaMember();
    }

    @Override
    public Annotated getAnnotated() {
        return parameter;
    }

    @Override
    public boolean isDelegate() {
        return false;
    }

    @Override
    public boolean isTransient() {
        return true;
    }

    @Override
    public String toString() {
        return "parameter " + (parameter.getPosition() + 1) + " (" + type.getTypeName() + ")";
    }
}

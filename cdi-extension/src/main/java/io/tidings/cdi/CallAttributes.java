package io.tidings.cdi;

import jakarta.enterprise.inject.spi.AnnotatedMethod;
import jakarta.enterprise.inject.spi.BeanManager;
import java.lang.annotation.Annotation;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the container does around a call to a method. Annotations are known by name, since their APIs may be absent. */
final class CallAttributes {
    private static final Set<String> TRANSACTIONAL = Set.of("jakarta.transaction.Transactional");
    private static final Set<String> EJB_ATTRIBUTE = Set.of("jakarta.ejb.TransactionAttribute");
    private static final Set<String> EJB_MANAGEMENT = Set.of("jakarta.ejb.TransactionManagement");
    private static final Set<String> ASYNCHRONOUS = Set.of(
            "jakarta.ejb.Asynchronous",
            "jakarta.enterprise.concurrent.Asynchronous",
            "org.eclipse.microprofile.faulttolerance.Asynchronous");
    private static final Set<String> DEFERRED_RESULTS = Set.of(
            CompletionStage.class.getName(),
            Future.class.getName(),
            Flow.Publisher.class.getName(),
            "org.reactivestreams.Publisher",
            "io.smallrye.mutiny.Uni");

    private final BeanMethod target;
    private final DiscoveredBean owner;
    private final AnnotatedMethod<?> method;
    private final BeanManager beans;
    private final Optional<EjbDescriptor> descriptor;

    CallAttributes(BeanMethod target, BeanManager beans) {
        this(target, beans, target.owner().descriptor());
    }

    CallAttributes(BeanMethod target, BeanManager beans, @Nullable EjbDescriptor descriptor) {
        this.target = target;
        this.owner = target.owner();
        this.method = owner.implementationOf(target.annotated());
        this.beans = beans;
        this.descriptor = Optional.ofNullable(descriptor);
    }

    /** Whether its transaction attribute is REQUIRED or MANDATORY, so that it joins a transaction begun around it. */
    boolean joinsTransaction() {
        return owner.ejb()
                ? isContainerManaged() && joins(ejbAttribute())
                : joins(find(TRANSACTIONAL).map(CallAttributes::value).orElse(""));
    }

    /** Whether a call may return before the work is done. */
    boolean isAsynchronous() {
        return find(ASYNCHRONOUS).isPresent()
                || descriptor
                        .filter(xml -> xml.isAsynchronous(method.getJavaMember()))
                        .isPresent()
                || isDeferred(GenericTypes.raw(owner.resolve(method.getBaseType())));
    }

    private boolean isContainerManaged() {
        return !descriptor
                .flatMap(EjbDescriptor::transactionType)
                .or(() -> ejbValue(find(EJB_MANAGEMENT)))
                .equals(Optional.of("BEAN"));
    }

    private String ejbAttribute() {
        // An EJB's class-level attribute covers only the methods that this very class declares.
        Annotation[] onClass = method.getJavaMember().getDeclaringClass().getDeclaredAnnotations();
        Optional<String> annotated = ejbValue(find(EJB_ATTRIBUTE, method.getAnnotations(), new HashSet<>())
                .or(() -> find(EJB_ATTRIBUTE, List.of(onClass), new HashSet<>())));
        EjbDescriptor.Attribute described = descriptor
                .flatMap(xml -> xml.attributeOf(method.getJavaMember()))
                .orElse(null);
        if (described == null) {
            return annotated.orElse("REQUIRED");
        }
        if (described.forAllMethods() && annotated.isPresent() && joins(annotated.get()) != joins(described.value())) {
            throw target.mistake("has one transaction attribute from @TransactionAttribute, and another from a * in"
                    + " ejb-jar.xml, so which one holds is up to the server. Name the method in ejb-jar.xml.");
        }
        return described.value();
    }

    private Optional<String> ejbValue(Optional<Annotation> annotation) {
        return descriptor.filter(EjbDescriptor::voidsAnnotations).isPresent()
                ? Optional.empty()
                : annotation.map(CallAttributes::value);
    }

    private static boolean joins(String attribute) {
        return attribute.equals("REQUIRED") || attribute.equals("MANDATORY");
    }

    private Optional<Annotation> find(Set<String> names) {
        return find(names, method.getAnnotations(), new HashSet<>())
                .or(() -> find(names, owner.type().getAnnotations(), new HashSet<>()));
    }

    /** What is declared directly wins over what a stereotype or an interceptor binding brings. */
    private Optional<Annotation> find(Set<String> names, Collection<Annotation> declared, Set<Class<?>> visited) {
        List<Annotation> brought = new ArrayList<>();
        for (Annotation annotation : declared) {
            Class<? extends Annotation> type = annotation.annotationType();
            if (names.contains(type.getName())) {
                return Optional.of(annotation);
            }
            if (beans.isStereotype(type) && visited.add(type)) {
                brought.addAll(beans.getStereotypeDefinition(type));
            } else if (beans.isInterceptorBinding(type) && visited.add(type)) {
                brought.addAll(beans.getInterceptorBindingDefinition(type));
            }
        }
        return brought.isEmpty() ? Optional.empty() : find(names, brought, visited);
    }

    private static boolean isDeferred(Class<?> type) {
        return DEFERRED_RESULTS.contains(type.getName())
                || Stream.concat(Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()))
                        .anyMatch(CallAttributes::isDeferred);
    }

    private static String value(Annotation annotation) {
        try {
            return ((Enum<?>) annotation.annotationType().getMethod("value").invoke(annotation)).name();
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("The value of " + annotation + " cannot be read.", e);
        }
    }
}

package io.tidings.cdi;

import io.tidings.ConfigurationException;
import io.tidings.IReceivedMessage;
import io.tidings.Incoming;
import io.tidings.core.dispatch.HandlerMethod;
import io.tidings.core.routing.TypeHierarchy;
import jakarta.enterprise.inject.spi.Annotated;
import jakarta.enterprise.inject.spi.AnnotatedMethod;
import jakarta.enterprise.inject.spi.AnnotatedParameter;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.enterprise.inject.spi.Decorator;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Turns {@link Incoming} methods into handlers for the core. */
final class IncomingMethods {
    private final BeanManager beans;
    private final boolean hasTransactions;

    IncomingMethods(BeanManager beans, boolean hasTransactions) {
        this.beans = beans;
        this.hasTransactions = hasTransactions;
    }

    /** A bean with {@link Incoming} in an interface alone counts too, so that the mistake is reported. */
    static boolean areIn(DiscoveredBean found) {
        return found.type().getMethods().stream().anyMatch(IncomingMethods::isMarked)
                || !markedInInterfaces(found).isEmpty();
    }

    private static boolean isMarked(AnnotatedMethod<?> method) {
        return !marks(method).isEmpty();
    }

    /** @throws ConfigurationException naming every method that is wrong */
    List<HandlerMethod> of(List<DiscoveredBean> owners) {
        List<HandlerMethod> handlers = new ArrayList<>();
        List<String> mistakes = new ArrayList<>();
        for (DiscoveredBean owner : owners) {
            mistakes.addAll(markedOnlyInInterfaces(owner));
            for (AnnotatedMethod<?> method : owner.methods(IncomingMethods::isMarked)) {
                try {
                    handlers.add(handler(new BeanMethod(owner, method)));
                } catch (ConfigurationException e) {
                    mistakes.add(String.valueOf(e.getMessage()));
                }
            }
        }
        if (!mistakes.isEmpty()) {
            throw new ConfigurationException(String.join("\n", mistakes));
        }
        return handlers;
    }

    /** An implementation inherits no annotation from an abstract interface method, so it would silently get no message. */
    private static List<String> markedOnlyInInterfaces(DiscoveredBean owner) {
        List<Method> handlers = owner.methods(IncomingMethods::isMarked).stream()
                .map(AnnotatedMethod::getJavaMember)
                .toList();
        return markedInInterfaces(owner).stream()
                .filter(declared -> handlers.stream()
                        .noneMatch(handler -> handler.getName().equals(declared.getName())
                                && owner.parameterClasses(handler).equals(owner.parameterClasses(declared))))
                .map(declared ->
                        owner.beanClass().getName() + "." + declared.getName() + " has @Incoming only in the interface "
                                + declared.getDeclaringClass().getName()
                                + ", where it has no effect. Put it on the bean's own method.")
                .toList();
    }

    private static List<Method> markedInInterfaces(DiscoveredBean owner) {
        if (owner.bean() instanceof Decorator) {
            return List.of();
        }
        return TypeHierarchy.selfAndSupertypes(owner.beanClass()).stream()
                .filter(Class::isInterface)
                .flatMap(type -> Stream.of(type.getDeclaredMethods()))
                .filter(method -> Modifier.isAbstract(method.getModifiers()))
                .filter(method -> method.isAnnotationPresent(Incoming.class)
                        || Stream.of(method.getParameters())
                                .anyMatch(parameter -> parameter.isAnnotationPresent(Incoming.class)))
                .toList();
    }

    private HandlerMethod handler(BeanMethod method) {
        List<Annotated> marks = marks(method.annotated());
        if (marks.size() > 1) {
            throw method.mistake("has @Incoming more than once. Put it on the message parameter or on the method.");
        }
        if (method.annotated().getParameters().isEmpty()) {
            throw method.mistake("has @Incoming but no parameter. Make the message its first parameter.");
        }
        int position = marks.get(0) instanceof AnnotatedParameter<?> parameter ? parameter.getPosition() : 0;
        Type declared = method.parameterType(position);
        boolean wrapped = GenericTypes.raw(declared) == IReceivedMessage.class;
        Type messageType = checked(method, wrapped ? bodyType(method, declared) : declared);
        Invoker invoker = new Invoker(method, beans, position);
        return new HandlerMethod(
                method.owner().beanClass(),
                method.name(),
                messageType,
                marks.get(0).getAnnotation(Incoming.class),
                method.isTransactional(beans, hasTransactions),
                message -> invoker.invoke(wrapped ? message : message.body()));
    }

    private static Type bodyType(BeanMethod method, Type received) {
        if (!(received instanceof ParameterizedType parameterized)) {
            throw method.mistake("takes a raw IReceivedMessage. Name the message's type, or byte[] for any body.");
        }
        Type body = parameterized.getActualTypeArguments()[0];
        return body instanceof WildcardType wildcard ? wildcard.getUpperBounds()[0] : body;
    }

    private static Type checked(BeanMethod method, Type message) {
        if (!(message instanceof Class || message instanceof ParameterizedType)) {
            throw method.mistake("takes a message of the unknown type " + message.getTypeName()
                    + ". Name a class, here or in a subclass.");
        }
        if (GenericTypes.raw(message).isPrimitive()) {
            throw method.mistake("takes a message of type " + message.getTypeName() + ". Wrap it in a record.");
        }
        return message;
    }

    private static List<Annotated> marks(AnnotatedMethod<?> method) {
        return Stream.<Annotated>concat(Stream.of(method), method.getParameters().stream())
                .filter(element -> element.isAnnotationPresent(Incoming.class))
                .toList();
    }
}

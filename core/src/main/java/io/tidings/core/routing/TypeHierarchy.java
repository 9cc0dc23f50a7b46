package io.tidings.core.routing;

import io.tidings.ConfigurationException;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Questions about message classes and their relatives. */
public final class TypeHierarchy {
    private TypeHierarchy() {}

    /** A type and everything that it extends or implements, nearest first. */
    public static Set<Class<?>> selfAndSupertypes(Class<?> type) {
        Set<Class<?>> all = new LinkedHashSet<>();
        Deque<Class<?>> next = new ArrayDeque<>(List.of(type));
        while (!next.isEmpty()) {
            Class<?> current = next.poll();
            if (all.add(current)) {
                if (current.getSuperclass() != null) {
                    next.add(current.getSuperclass());
                }
                next.addAll(List.of(current.getInterfaces()));
            }
        }
        return all;
    }

    /** The type itself, except that a sealed type stands for its permitted subtypes, and for itself only if it is concrete. */
    public static Set<Class<?>> leaves(Class<?> type) {
        if (!type.isSealed() || type.isEnum()) {
            return Set.of(type);
        }
        Set<Class<?>> leaves = new LinkedHashSet<>();
        if (isConcrete(type)) {
            leaves.add(type);
        }
        for (Class<?> permitted : type.getPermittedSubclasses()) {
            leaves.addAll(leaves(permitted));
        }
        return Collections.unmodifiableSet(leaves);
    }

    /** Those of the types that have no subtype among them. */
    public static List<Class<?>> mostSpecific(Collection<Class<?>> types) {
        return types.stream()
                .filter(type -> types.stream().noneMatch(other -> !other.equals(type) && type.isAssignableFrom(other)))
                .toList();
    }

    /** Whether a message can have exactly this class. */
    public static boolean isConcrete(Class<?> type) {
        return type.isEnum() || (!Modifier.isAbstract(type.getModifiers()) && !type.equals(Object.class));
    }

    /** The class of a type such as {@code Page<Order>}. */
    public static Class<?> erase(Type type) {
        if ((type instanceof ParameterizedType generic ? generic.getRawType() : type) instanceof Class<?> plain) {
            return plain;
        }
        throw new ConfigurationException(type.getTypeName() + " is not a message type. Name a class or an interface.");
    }
}

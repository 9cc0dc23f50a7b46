package io.tidings.cdi;

import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Fills in the type variables of inherited declarations. */
final class GenericTypes {
    private GenericTypes() {}

    /** A type as a subclass sees it. A variable to which the subclass gives no value stays. */
    static Type resolve(Type type, Class<?> subclass) {
        Map<Type, Type> values = new HashMap<>();
        collect(subclass, values);
        return substitute(type, values);
    }

    /** The class of a type, or of its upper bound. */
    static Class<?> raw(Type type) {
        if (type instanceof ParameterizedType parameterized) {
            return raw(parameterized.getRawType());
        }
        if (type instanceof GenericArrayType array) {
            return raw(array.getGenericComponentType()).arrayType();
        }
        if (type instanceof TypeVariable<?> variable) {
            return raw(variable.getBounds()[0]);
        }
        return type instanceof WildcardType wildcard ? raw(wildcard.getUpperBounds()[0]) : (Class<?>) type;
    }

    private static void collect(Type type, Map<Type, Type> values) {
        Class<?> raw = raw(type);
        if (type instanceof ParameterizedType parameterized) {
            Type[] arguments = parameterized.getActualTypeArguments();
            for (int i = 0; i < arguments.length; i++) {
                values.put(raw.getTypeParameters()[i], substitute(arguments[i], values));
            }
        }
        Stream.concat(Stream.ofNullable(raw.getGenericSuperclass()), Stream.of(raw.getGenericInterfaces()))
                .forEach(supertype -> collect(supertype, values));
    }

    private static Type substitute(Type type, Map<Type, Type> values) {
        if (type instanceof ParameterizedType parameterized) {
            List<Type> declared = List.of(parameterized.getActualTypeArguments());
            List<Type> filled = declared.stream()
                    .map(argument -> substitute(argument, values))
                    .toList();
            return filled.equals(declared) ? type : new Filled(parameterized, filled);
        }
        return values.getOrDefault(type, type);
    }

    /** Equal to the JDK's own instance for the same type, as {@link ParameterizedType} demands. */
    private record Filled(ParameterizedType declared, List<Type> arguments) implements ParameterizedType {
        @Override
        public Type[] getActualTypeArguments() {
            return arguments.toArray(Type[]::new);
        }

        @Override
        public Type getRawType() {
            return declared.getRawType();
        }

        @Override
        public @Nullable Type getOwnerType() {
            return declared.getOwnerType();
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof ParameterizedType that
                    && getRawType().equals(that.getRawType())
                    && Objects.equals(getOwnerType(), that.getOwnerType())
                    && arguments.equals(List.of(that.getActualTypeArguments()));
        }

        @Override
        public int hashCode() {
            return arguments.hashCode()
                    ^ Objects.hashCode(getOwnerType())
                    ^ getRawType().hashCode();
        }

        @Override
        public String toString() {
            return arguments.stream()
                    .map(Type::getTypeName)
                    .collect(Collectors.joining(", ", getRawType().getTypeName() + "<", ">"));
        }
    }
}

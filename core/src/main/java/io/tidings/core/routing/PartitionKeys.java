package io.tidings.core.routing;

import static java.util.Objects.requireNonNullElse;

import io.tidings.ConfigurationException;
import io.tidings.InvalidMessageException;
import io.tidings.Limits;
import io.tidings.PartitionKey;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads the {@link PartitionKey} of one message class. */
public final class PartitionKeys {
    private final @Nullable AccessibleObject member;

    PartitionKeys(Class<?> type) {
        // By name, since a record component's annotation is on its field and its accessor, and a getter may be
        // overridden.
        Map<String, AccessibleObject> marked = new TreeMap<>();
        for (Class<?> declaring : TypeHierarchy.selfAndSupertypes(type)) {
            for (Method method : declaring.getDeclaredMethods()) {
                if (method.isAnnotationPresent(PartitionKey.class)) {
                    marked.putIfAbsent(propertyOf(requireGetter(method)), method);
                }
            }
            for (Field field : declaring.getDeclaredFields()) {
                if (field.isAnnotationPresent(PartitionKey.class)) {
                    marked.putIfAbsent(field.getName().toLowerCase(Locale.ROOT), field);
                }
            }
        }
        if (marked.size() > 1) {
            throw new ConfigurationException(type.getName() + " has @PartitionKey on each of " + marked.keySet()
                    + ". Keep one, or mark a getter that joins them.");
        }
        member = marked.values().stream().findAny().orElse(null);
        if (member != null) {
            member.setAccessible(true);
        }
    }

    public boolean exists() {
        return member != null;
    }

    /** The message's key, or null if it has none. */
    public @Nullable String of(Object message) {
        if (member == null) {
            return null;
        }
        try {
            Object value = member instanceof Method getter ? getter.invoke(message) : ((Field) member).get(message);
            String key = value == null ? "" : textOf(value);
            return key.isEmpty() ? null : Limits.checkKey("partition key", key);
        } catch (ReflectiveOperationException | IllegalArgumentException e) {
            Throwable cause = e instanceof InvocationTargetException ? requireNonNullElse(e.getCause(), e) : e;
            throw new InvalidMessageException(
                    "The @PartitionKey " + member + " is unusable: " + cause.getMessage(), cause);
        }
    }

    /** Refuses {@link Object#toString()}, which differs between equal keys and would quietly lose the order. */
    private static String textOf(Object value) throws NoSuchMethodException {
        if (value instanceof String text) {
            return text;
        }
        String text = value.toString();
        if (text.startsWith(value.getClass().getName())
                && value.getClass().getMethod("toString").getDeclaringClass().equals(Object.class)) {
            throw new IllegalArgumentException(value.getClass().getTypeName() + " has no toString() of its own.");
        }
        return text;
    }

    private static Method requireGetter(Method method) {
        if (method.getParameterCount() > 0 || method.getReturnType().equals(void.class)) {
            throw new ConfigurationException("@PartitionKey is on " + method + ", which is not a getter.");
        }
        return method;
    }

    private static String propertyOf(Method getter) {
        return getter.getName().replaceFirst("^get(?=\\p{Lu})", "").toLowerCase(Locale.ROOT);
    }
}

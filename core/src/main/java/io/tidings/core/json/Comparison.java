package io.tidings.core.json;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.introspect.AnnotatedMember;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.ser.PropertyWriter;

/** Compares a message with what was read back, field by field, since its class need not have an {@code equals}. */
final class Comparison {
    private final JsonMapper mapper;
    private final Map<Class<?>, List<PropertyWriter>> properties = new ConcurrentHashMap<>();
    private final Map<Class<?>, Optional<Difference>> hiddenFields = new ConcurrentHashMap<>();

    Comparison(JsonMapper mapper) {
        this.mapper = mapper;
    }

    /** Says which field differs and how, without its value. Null if none does. */
    @Nullable
    String firstDifference(Object sent, Object read) {
        Difference found = compare(sent, read, new IdentityHashMap<>());
        return found == null ? null : Reasons.field(found.path()) + found.how();
    }

    private @Nullable Difference compare(
            @Nullable Object sent, @Nullable Object read, IdentityHashMap<Object, Object> seen) {
        if (sent == null || read == null) {
            return sent == null && read == null ? null : Difference.ofType(sent, read);
        }
        if (sent instanceof Map<?, ?> map && read instanceof Map<?, ?> other) {
            return compareEntries(map, other, seen);
        }
        if (sent instanceof Collection<?> items && read instanceof Collection<?> others) {
            return (items instanceof Set) == (others instanceof Set)
                    ? compareItems(new ArrayList<>(items), new ArrayList<>(others), items instanceof Set, seen)
                    : Difference.ofType(sent, read);
        }
        if (sent.getClass() != read.getClass()) {
            return Difference.ofType(sent, read);
        }
        if (sent instanceof Object[] items) {
            return compareItems(Arrays.asList(items), Arrays.asList((Object[]) read), false, seen);
        }
        if (sent instanceof Optional<?> optional) {
            return compare(optional.orElse(null), ((Optional<?>) read).orElse(null), seen);
        }
        if (sent instanceof Enum
                || sent.getClass().isArray()
                || sent.getClass().getName().startsWith("java.")) {
            return Objects.deepEquals(sent, read) ? null : Difference.OF_VALUE;
        }
        // Object identifiers let a graph have cycles.
        return seen.put(sent, read) != null ? null : compareFields(sent, read, seen);
    }

    private @Nullable Difference compareFields(Object sent, Object read, IdentityHashMap<Object, Object> seen) {
        for (PropertyWriter property : properties.computeIfAbsent(sent.getClass(), this::propertiesOf)) {
            AnnotatedMember member = property.getMember();
            Difference found = member == null ? null : compare(member.getValue(sent), member.getValue(read), seen);
            if (found != null) {
                return found.under("." + property.getName());
            }
        }
        return hiddenFields
                .computeIfAbsent(sent.getClass(), Comparison::findHiddenField)
                .orElse(null);
    }

    /** Of two fields with one name, in a class and its superclass, only one is written. */
    private static Optional<Difference> findHiddenField(Class<?> leaf) {
        Set<String> names = new HashSet<>();
        for (Class<?> type = leaf; type != null; type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                boolean state =
                        !field.isSynthetic() && (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0;
                if (state && !names.add(field.getName())) {
                    return Optional.of(new Difference(
                            "." + field.getName(), "it hides a field of " + type.getName() + ". Rename one."));
                }
            }
        }
        return Optional.empty();
    }

    private @Nullable Difference compareEntries(Map<?, ?> sent, Map<?, ?> read, IdentityHashMap<Object, Object> seen) {
        Map<Object, Object> byKey = new HashMap<>(read);
        for (Map.Entry<?, ?> entry : sent.entrySet()) {
            if (!byKey.containsKey(entry.getKey())) {
                return new Difference("", "a key would not come back equal. Use keys such as String, Long or UUID.");
            }
            Difference found = compare(entry.getValue(), byKey.get(entry.getKey()), seen);
            if (found != null) {
                return found.under("." + entry.getKey());
            }
        }
        return sent.size() == read.size() ? null : Difference.OF_VALUE;
    }

    private @Nullable Difference compareItems(
            List<?> sent, List<?> read, boolean anyOrder, IdentityHashMap<Object, Object> seen) {
        if (sent.size() != read.size()) {
            return Difference.OF_VALUE;
        }
        if (anyOrder && new HashSet<>(read).containsAll(sent)) {
            return null;
        }
        for (int i = 0; i < sent.size(); i++) {
            Object item = sent.get(i);
            Difference found = compare(item, read.get(i), seen);
            if (found != null
                    && !(anyOrder
                            && read.stream()
                                    .anyMatch(other -> compare(item, other, new IdentityHashMap<>()) == null))) {
                return found.under("[" + i + "]");
            }
        }
        return null;
    }

    private List<PropertyWriter> propertiesOf(Class<?> type) {
        List<PropertyWriter> found = new ArrayList<>();
        mapper._serializationContext().findValueSerializer(type).properties().forEachRemaining(found::add);
        return found;
    }

    private record Difference(String path, String how) {
        static final Difference OF_VALUE = new Difference("", "it would come back with another value.");

        static Difference ofType(@Nullable Object sent, @Nullable Object read) {
            String advice = sent == null || read == null
                    ? "Look at the constructor, and for field names that differ only in letter case."
                    : "Declare the field with the type that it holds, or put @JsonTypeInfo on its type.";
            return new Difference("", describe(sent) + " would come back as " + describe(read) + ". " + advice);
        }

        Difference under(String step) {
            return new Difference(step + path, how);
        }

        private static String describe(@Nullable Object value) {
            return value == null ? "null" : value.getClass().getTypeName();
        }
    }
}

package io.tidings.core.json;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Stream;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.json.JsonMapper;

/** Recognises the types of which every value comes back equal: plain values, and records and collections of them. */
final class LosslessTypes {
    private static final Set<Class<?>> KEYS = Set.of(String.class, Integer.class, Long.class, UUID.class);
    private static final Set<Class<?>> VALUES = Set.of(
            Boolean.class,
            Character.class,
            Byte.class,
            Short.class,
            Float.class,
            Double.class,
            BigDecimal.class,
            BigInteger.class,
            Instant.class,
            Duration.class,
            LocalDate.class,
            LocalTime.class,
            LocalDateTime.class,
            OffsetDateTime.class,
            ZonedDateTime.class);

    private final JsonMapper mapper;
    private final Set<Class<?>> enclosing = new HashSet<>();

    private LosslessTypes(JsonMapper mapper) {
        this.mapper = mapper;
    }

    static boolean includes(JavaType type, JsonMapper mapper) {
        return new LosslessTypes(mapper).includes(type);
    }

    private boolean includes(JavaType type) {
        Class<?> raw = type.getRawClass();
        if (raw.isPrimitive() || KEYS.contains(raw) || VALUES.contains(raw)) {
            return true;
        }
        if (raw.isArray() || raw == List.class || raw == Set.class) {
            return includes(type.getContentType());
        }
        if (raw == Map.class) {
            return KEYS.contains(type.getKeyType().getRawClass()) && includes(type.getContentType());
        }
        return (raw.isEnum() || raw.isRecord()) && !isCustomised(raw) && (raw.isEnum() || includesComponents(type));
    }

    private boolean includesComponents(JavaType type) {
        Class<?> raw = type.getRawClass();
        if (!enclosing.add(raw)) {
            return false;
        }
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        boolean lossless = Stream.of(raw.getRecordComponents())
                .allMatch(component -> names.add(component.getName())
                        && includes(mapper.getTypeFactory()
                                .resolveMemberType(component.getGenericType(), type.getBindings())));
        enclosing.remove(raw);
        return lossless;
    }

    /** Jackson's annotations can change what is written in any way. */
    private static boolean isCustomised(Class<?> type) {
        return Stream.of(
                        type.getDeclaredFields(),
                        type.getDeclaredMethods(),
                        type.getDeclaredConstructors(),
                        new Class<?>[] {type})
                .flatMap(Stream::of)
                .flatMap(element -> Stream.of(element.getAnnotations()))
                .anyMatch(annotation -> annotation.annotationType().getName().contains(".jackson."));
    }
}

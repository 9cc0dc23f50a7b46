package io.tidings.core.json;

import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Executable;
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

    private final boolean withMaps;

    private LosslessTypes(JsonMapper mapper, boolean withMaps) {
        this.mapper = mapper;
        this.withMaps = withMaps;
    }

    static boolean includes(JavaType type, JsonMapper mapper) {
        return new LosslessTypes(mapper, true).includes(type);
    }

    /** Whether it is lossless and holds no map, so that every JSON object in it is a plain record. */
    static boolean hasOnlyRecords(JavaType type, JsonMapper mapper) {
        return new LosslessTypes(mapper, false).includes(type);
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
            return withMaps && KEYS.contains(type.getKeyType().getRawClass()) && includes(type.getContentType());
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

    /** Jackson's annotations, also those on an interface, can change what is written and read in any way. */
    static boolean isCustomised(Class<?> type) {
        return Stream.of(
                                type.getDeclaredFields(),
                                type.getDeclaredMethods(),
                                type.getDeclaredConstructors(),
                                new Class<?>[] {type})
                        .flatMap(Stream::of)
                        .flatMap(LosslessTypes::annotations)
                        .anyMatch(LosslessTypes::isJacksons)
                || Stream.of(type.getInterfaces()).anyMatch(LosslessTypes::isCustomised);
    }

    private static Stream<Annotation> annotations(AnnotatedElement element) {
        Stream<Annotation> own = Stream.of(element.getAnnotations());
        return element instanceof Executable withParameters
                ? Stream.concat(
                        own, Stream.of(withParameters.getParameterAnnotations()).flatMap(Stream::of))
                : own;
    }

    private static boolean isJacksons(Annotation annotation) {
        return annotation.annotationType().getName().contains(".jackson.")
                || annotation.annotationType().isAnnotationPresent(JacksonAnnotationsInside.class);
    }
}

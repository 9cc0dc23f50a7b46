package io.tidings.core.routing;

import io.tidings.ConfigurationException;
import io.tidings.Limits;
import io.tidings.MessageType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The message classes that the application has named or sent, by class and by wire name. */
public final class MessageTypes {
    private static final Pattern CLASS_NAME = Pattern.compile("[\\p{javaJavaIdentifierPart}.&&\\P{Cc}]{1,500}");

    /** What a message class says about itself. */
    public record Description(Class<?> type, String wireName, PartitionKeys keys) {}

    private final ClassLoader classLoader;
    private final Map<Class<?>, Description> byClass = new ConcurrentHashMap<>();
    private final Map<String, Class<?>> byName = new ConcurrentHashMap<>();

    public MessageTypes(ClassLoader classLoader) {
        this.classLoader = classLoader;
    }

    /** Registers a type, with its permitted subtypes if it is sealed. */
    public void register(Class<?> type) {
        describe(type);
        TypeHierarchy.leaves(type).forEach(this::describe);
    }

    /** Describes a class, and registers it if it is new. */
    public Description describe(Class<?> type) {
        Description known = byClass.get(type);
        return known != null ? known : byClass.computeIfAbsent(type, this::inspect);
    }

    /** The registered types, by name. */
    public List<Class<?>> all() {
        return byClass.keySet().stream()
                .sorted(Comparator.comparing(Class::getName))
                .toList();
    }

    /** Whether messages of a type, or of one of its permitted subtypes, have a key. */
    public boolean isKeyed(Class<?> type) {
        return TypeHierarchy.leaves(type).stream()
                .anyMatch(leaf -> describe(leaf).keys().exists());
    }

    /**
     * Finds the class that a type header names. The header is foreign input, so it finds only a registered type, or a
     * subtype of one of the application's own registered types. Looking initializes no class.
     */
    public Optional<Class<?>> resolve(String wireName) {
        Class<?> registered = byName.get(wireName);
        if (registered != null) {
            return Optional.of(registered);
        }
        return load(wireName)
                .filter(type -> byClass.keySet().stream()
                        .anyMatch(known -> isApplications(known) && known.isAssignableFrom(type)));
    }

    /** Loads a class by its binary name, without initializing it. */
    public Optional<Class<?>> load(String className) {
        try {
            return CLASS_NAME.matcher(className).matches()
                    ? Optional.of(Class.forName(className, false, classLoader))
                    : Optional.empty();
        } catch (ClassNotFoundException | LinkageError e) {
            return Optional.empty();
        }
    }

    /** Like {@link #load}, but a nested class may also be written as in source code. */
    public Optional<Class<?>> loadConfigured(String className) {
        int dot = className.lastIndexOf('.');
        return load(className)
                .or(() -> dot < 0
                        ? Optional.empty()
                        : loadConfigured(className.substring(0, dot) + '$' + className.substring(dot + 1)));
    }

    private Description inspect(Class<?> type) {
        Description description = new Description(type, wireNameOf(type), new PartitionKeys(type));
        List<String> names = new ArrayList<>(List.of(description.wireName(), type.getName()));
        MessageType named = type.getAnnotation(MessageType.class);
        if (named != null) {
            Stream.of(named.aliases()).map(String::strip).forEach(names::add);
        }
        for (String name : names) {
            Class<?> other = byName.putIfAbsent(name, type);
            if (other != null && !other.equals(type)) {
                throw new ConfigurationException(type.getName() + " and " + other.getName()
                        + " both have the wire name '" + name + "'. Change one @MessageType.");
            }
        }
        return description;
    }

    private static String wireNameOf(Class<?> type) {
        MessageType named = type.getAnnotation(MessageType.class);
        try {
            return named == null
                    ? type.getName()
                    : Limits.checkName("@MessageType of " + type.getName(), named.value());
        } catch (IllegalArgumentException e) {
            throw new ConfigurationException(String.valueOf(e.getMessage()), e);
        }
    }

    private static boolean isApplications(Class<?> type) {
        return !Stream.of("java.", "javax.", "jakarta.", "jdk.", "[").anyMatch(type.getName()::startsWith);
    }
}

package io.tidings.bench;

import java.io.File;
import java.nio.file.Path;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A contender in a suite.
 *
 * @param type the name of its {@link IContender} class, which only its own JVM loads
 * @param without matches the jars to leave off its class path, since CDI would start whatever is on it
 */
record Entry(String name, String type, String without, Set<Case> cases) {
    static final String TIDINGS = "Tidings";
    static final String BARE = "bare client";
    static final String LADEN = "laden client";

    static Entry tidings(String type, Case... cases) {
        return new Entry(
                TIDINGS,
                "io.tidings.bench.tidings." + type,
                "smallrye-(reactive|connector|mutiny)|opentelemetry|microprofile-(health|metrics)",
                Set.of(cases));
    }

    static Entry peer(String name, String type, Case... cases) {
        return new Entry(name, "io.tidings.bench.peers." + type, "tidings-|narayana", Set.of(cases));
    }

    static Entry bare(String type, Case... cases) {
        return new Entry(BARE, "io.tidings.bench.bare." + type, "tidings-", Set.of(cases));
    }

    static Entry laden(String type, Case... cases) {
        return new Entry(LADEN, "io.tidings.bench.bare." + type, "tidings-", Set.of(cases));
    }

    String classPath() {
        Pattern unwanted = Pattern.compile(without);
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .filter(entry -> !unwanted.matcher(String.valueOf(Path.of(entry).getFileName()))
                        .find())
                .collect(Collectors.joining(File.pathSeparator));
    }
}

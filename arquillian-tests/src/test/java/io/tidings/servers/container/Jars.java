package io.tidings.servers.container;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Picks jars from the test class path, where Maven has put the ones it just built. */
public final class Jars {
    private Jars() {}

    /** The jars whose artifact id matches a regular expression. */
    public static List<Path> matching(String artifactId) {
        List<Path> jars = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .filter(entry -> new File(entry).getName().matches("(" + artifactId + ")-\\d.*(?<!-tests)\\.jar"))
                .map(Path::of)
                .toList();
        if (jars.isEmpty()) {
            throw new IllegalStateException("No jar of " + artifactId + " is on the class path. Run 'mvn verify'.");
        }
        return jars;
    }

    static Path one(String artifactId) {
        return matching(artifactId).get(0);
    }
}

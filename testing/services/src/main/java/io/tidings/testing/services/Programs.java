package io.tidings.testing.services;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Finds programs through {@code scripts/provision}, and builds their command lines. */
public final class Programs {
    private static final Map<String, Path> FOLDERS = new ConcurrentHashMap<>();
    private static final boolean ROOT = "root".equals(System.getProperty("user.name"));

    private Programs() {}

    /** The folder with the executables of a program that the script knows, which it gets if it is missing. */
    public static Path bin(String name) {
        return FOLDERS.computeIfAbsent(name, missing -> {
            ProcessBuilder provision =
                    new ProcessBuilder(checkout().resolve("scripts/provision").toString(), name);
            List<String> lines =
                    ChildProcess.run(provision, Duration.ofMinutes(15)).lines().toList();
            return Path.of(lines.getLast());
        });
    }

    /** The root folder of this project. */
    public static Path checkout() {
        Path start = Path.of(System.getProperty("tidings-build.root", "")).toAbsolutePath();
        for (Path folder = start; folder != null; folder = folder.getParent()) {
            if (Files.exists(folder.resolve("scripts/provision"))) {
                return folder;
            }
        }
        throw new IllegalStateException("No checkout at or above " + start + ". Set -Dtidings-build.root.");
    }

    /** A short-lived JVM on this JVM's class path. */
    public static ProcessBuilder java(Class<?> main, String... arguments) {
        return java(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"), main.getName(), arguments);
    }

    /** A JVM on this JVM's class path, with exactly these options. */
    public static ProcessBuilder java(List<String> options, String mainClass, String... arguments) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(options);
        command.add(mainClass);
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
        return builder;
    }

    /** A program that refuses to run as root: root hands the folder to nobody and runs the program as that user. */
    public static ProcessBuilder unprivileged(Path folder, List<String> command) {
        List<String> line = new ArrayList<>(command);
        if (ROOT) {
            try {
                Files.setOwner(
                        folder,
                        folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            line.addAll(0, List.of("setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups"));
        }
        return new ProcessBuilder(line).directory(folder.toFile());
    }
}

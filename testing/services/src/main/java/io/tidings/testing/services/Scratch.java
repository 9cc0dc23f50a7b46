package io.tidings.testing.services;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.stream.Stream;

/** Temporary folders, and whatever else must be gone when the JVM exits. */
public final class Scratch {
    private static final Deque<Runnable> AT_EXIT = new ConcurrentLinkedDeque<>();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> AT_EXIT.forEach(Runnable::run), "scratch-cleanup"));
    }

    private Scratch() {}

    /** Creates a folder that a server running as another user can enter, and that is deleted at exit. */
    public static Path folder(String name) {
        try {
            Path folder = Files.createTempDirectory("tidings-" + name + "-");
            Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
            atExit(() -> delete(folder));
            return folder;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Actions run newest first, so a server stops before its folder goes. */
    public static void atExit(Runnable action) {
        AT_EXIT.addFirst(action);
    }

    /** Deletes a folder and all in it, as far as it can. */
    public static void delete(Path folder) {
        try (Stream<Path> paths = Files.exists(folder) ? Files.walk(folder) : Stream.empty()) {
            paths.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
        } catch (IOException | UncheckedIOException e) {
            System.getLogger(Scratch.class.getName()).log(System.Logger.Level.WARNING, "Left " + folder, e);
        }
    }
}

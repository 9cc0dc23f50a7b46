package io.tidings.testing.services;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** A process whose output is kept, and which never outlives this JVM. */
public final class ChildProcess implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(3);
    private static final Path LOGS = Scratch.folder("output");

    private final String command;
    private final Path log;
    private final Process process;

    private ChildProcess(ProcessBuilder builder) throws IOException {
        command = String.join(" ", builder.command());
        log = Files.createTempFile(LOGS, "process", ".log");
        process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
        Scratch.atExit(this::kill);
        // No shutdown hook runs when this JVM is killed, but the pipe that the guard reads from closes.
        Process guard = new ProcessBuilder("sh", "-c", "read line; kill -9 " + process.pid()).start();
        var _ = process.onExit().thenRun(() -> guard.toHandle().destroyForcibly());
    }

    /** Starts the process. {@link Programs} builds the command for a JVM. */
    public static ChildProcess start(ProcessBuilder builder) {
        try {
            return new ChildProcess(builder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Runs a command to its end and returns its output; throws, with the output, unless it succeeds in time. */
    public static String run(ProcessBuilder builder, Duration limit) {
        try (ChildProcess child = start(builder)) {
            int status = child.awaitExit(limit);
            if (status != 0) {
                throw child.failure("exited with status " + status);
            }
            return child.output();
        }
    }

    /** Waits for a condition; throws, with the output, if the process ends first or three minutes pass. */
    public ChildProcess await(String what, BooleanSupplier condition) {
        long start = System.nanoTime();
        while (true) {
            boolean alive = isAlive();
            if (condition.getAsBoolean()) {
                return this;
            }
            if (!alive || System.nanoTime() - start > PATIENCE.toNanos()) {
                throw failure((alive ? "timed out" : "ended") + " while we waited for " + what);
            }
            LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
        }
    }

    public ChildProcess awaitOutput(String text) {
        return await('"' + text + '"', () -> output().contains(text));
    }

    public ChildProcess awaitPort(int port) {
        return await("port " + port, () -> Loopback.accepts(port));
    }

    /** Waits for the process to end and returns its exit status. */
    public int awaitExit(Duration limit) {
        try {
            if (!process.waitFor(limit.toMillis(), TimeUnit.MILLISECONDS)) {
                throw failure("did not end within " + limit);
            }
            return process.exitValue();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw failure("was still running when we were interrupted");
        }
    }

    /** Standard output and standard error so far. */
    public String output() {
        try {
            return new String(Files.readAllBytes(log), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    public long pid() {
        return process.pid();
    }

    /** Sends a signal by its name, such as STOP or CONT. */
    public void signal(String name) {
        if (isAlive()) {
            start(new ProcessBuilder("sh", "-c", "kill -s " + name + " " + pid()))
                    .awaitExit(PATIENCE);
        }
    }

    /** Sends SIGTERM and waits for the end. */
    public void stop() {
        process.destroy();
        awaitExit(PATIENCE);
    }

    /** Sends SIGKILL to the process and to all that it started, and waits for its end. */
    public void kill() {
        if (isAlive()) {
            List<ProcessHandle> descendants = process.descendants().toList();
            process.destroyForcibly();
            descendants.forEach(ProcessHandle::destroyForcibly);
            process.onExit().join();
        }
    }

    @Override
    public void close() {
        kill();
    }

    private IllegalStateException failure(String what) {
        String output = output();
        return new IllegalStateException(
                command + " " + what + ". Its output ends:\n" + output.substring(Math.max(0, output.length() - 8_000)));
    }
}

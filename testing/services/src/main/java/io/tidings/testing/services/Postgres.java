package io.tidings.testing.services;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.postgresql.ds.PGSimpleDataSource;

/** A real PostgreSQL server with its durability settings left on. It is stopped at JVM exit at the latest. */
public final class Postgres implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(3);
    private static @Nullable Postgres shared;

    private final Database admin;
    private final @Nullable Path folder;
    private final List<String> settings;
    private @Nullable ChildProcess server;

    private Postgres(Database admin, @Nullable Path folder, List<String> settings) {
        this.admin = admin;
        this.folder = folder;
        this.settings = settings;
    }

    /**
     * The server that all tests of this JVM share, and none may stop: the one that {@code TEST_POSTGRESQL_URL} names
     * (a JDBC URL with a user who may create databases), else one started on first use.
     */
    public static synchronized Postgres shared() {
        if (shared == null) {
            String url = System.getenv("TEST_POSTGRESQL_URL");
            shared = url == null || url.isBlank() ? start() : existing(url.strip());
        }
        return shared;
    }

    /** Starts a private server on a free loopback port, with settings such as {@code "shared_buffers=1GB"}. */
    public static Postgres start(String... settings) {
        Path folder = Scratch.folder("postgresql");
        Database admin = new Database(Loopback.HOST, Loopback.freePort(), "postgres", "tidings", randomWord());
        try {
            Path password = Files.writeString(folder.resolve("password"), admin.password());
            password.toFile().setReadable(true, false);
            List<String> initdb = command("initdb", "-D", "data", "-U", admin.user(), "--pwfile=password");
            initdb.addAll(List.of("--auth=password", "--encoding=UTF8", "--locale=C", "--no-sync"));
            ChildProcess.run(Programs.unprivileged(folder, initdb), PATIENCE);
            Files.delete(password);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Postgres postgres = new Postgres(admin, folder, List.of(settings));
        postgres.restart();
        // An orderly stop gives the server's shared memory back.
        Scratch.atExit(postgres::close);
        return postgres;
    }

    private static Postgres existing(String url) {
        PGSimpleDataSource parsed = new PGSimpleDataSource();
        parsed.setUrl(url);
        Database admin = new Database(
                parsed.getServerNames()[0],
                parsed.getPortNumbers()[0],
                parsed.getDatabaseName(),
                parsed.getUser() == null ? System.getProperty("user.name") : parsed.getUser(),
                parsed.getPassword() == null ? "" : parsed.getPassword());
        return new Postgres(admin, null, List.of());
    }

    /** Creates an empty database, which is gone when this JVM is. */
    public Database createDatabase() {
        String name = "tidings_" + randomWord();
        admin.execute("create database " + name);
        if (folder == null) {
            Scratch.atExit(() -> admin.execute("drop database " + name + " with (force)"));
        }
        return new Database(admin.host(), admin.port(), name, admin.user(), admin.password());
    }

    public int port() {
        return admin.port();
    }

    /** Shuts down in good order, cutting the clients off. */
    public void stop() {
        end("INT");
    }

    /** Sends SIGKILL to every process of the server; the next start recovers from the write-ahead log. */
    public synchronized void kill() {
        ownFolder();
        if (server != null) {
            server.kill();
        }
    }

    /** Stops the server if it runs, and starts it again with the same port and data. */
    public synchronized void restart() {
        stop();
        List<String> postgres = command("postgres", "-D", "data", "-h", admin.host(), "-p", "" + port(), "-k", "");
        postgres.add("--max_connections=300");
        settings.forEach(setting -> postgres.add("--" + setting));
        ProcessBuilder builder = Programs.unprivileged(ownFolder(), postgres);
        ChildProcess started;
        long start = System.nanoTime();
        // Killed backends hold the shared memory for a moment longer, and a new server refuses to start until then.
        do {
            ChildProcess attempt = ChildProcess.start(builder);
            started = attempt.await("PostgreSQL to start", () -> answers() || !attempt.isAlive());
        } while (!started.isAlive() && started.output().contains("still in use") && System.nanoTime() - start < 30e9);
        server = started.await("PostgreSQL to start", this::answers);
    }

    /** What the server has logged since it last started. */
    public synchronized String log() {
        return server == null ? "" : server.output();
    }

    /** Stops a private server and deletes its data. */
    @Override
    public void close() {
        end("QUIT");
        Scratch.delete(ownFolder());
    }

    private synchronized void end(String signal) {
        ownFolder();
        if (server != null) {
            server.signal(signal);
            server.awaitExit(PATIENCE);
        }
    }

    private boolean answers() {
        try (Connection connection = admin.connect()) {
            return !connection.isClosed();
        } catch (SQLException notYet) {
            return false;
        }
    }

    private Path ownFolder() {
        if (folder == null) {
            throw new IllegalStateException("The server at " + admin + " is not ours to stop. Use Postgres.start().");
        }
        return folder;
    }

    private static List<String> command(String program, String... arguments) {
        List<String> command = new ArrayList<>(List.of(arguments));
        command.add(0, Programs.bin("postgresql").resolve(program).toString());
        return command;
    }

    private static String randomWord() {
        return UUID.randomUUID().toString().replace("-", "").substring(0, 12);
    }
}

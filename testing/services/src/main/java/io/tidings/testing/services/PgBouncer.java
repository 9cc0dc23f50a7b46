package io.tidings.testing.services;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A real PgBouncer in transaction mode, in front of one database. */
public final class PgBouncer implements AutoCloseable {
    private final Database database;
    private final ChildProcess process;

    private PgBouncer(Database database, ChildProcess process) {
        this.database = database;
        this.process = process;
    }

    public static PgBouncer start(Database target) {
        Path folder = Scratch.folder("pgbouncer");
        int port = Loopback.freePort();
        try {
            Files.writeString(folder.resolve("users"), "\"%s\" \"%s\"%n".formatted(target.user(), target.password()));
            Files.writeString(folder.resolve("pgbouncer.ini"), """
                    [databases]
                    %s = host=%s port=%d
                    [pgbouncer]
                    listen_addr = %s
                    listen_port = %d
                    unix_socket_dir =
                    auth_type = plain
                    auth_file = users
                    pool_mode = transaction
                    max_client_conn = 300
                    ignore_startup_parameters = extra_float_digits
                    """.formatted(
                            target.name(), target.host(), target.port(), Loopback.HOST, port));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        String program = Programs.bin("pgbouncer").resolve("pgbouncer").toString();
        ChildProcess process = ChildProcess.start(Programs.unprivileged(folder, List.of(program, "pgbouncer.ini")));
        return new PgBouncer(target.through(port), process.awaitPort(port));
    }

    /** The database as reached through the pooler. Before PgBouncer 1.21, clients need {@code prepareThreshold=0}. */
    public Database database() {
        return database;
    }

    @Override
    public void close() {
        process.kill();
    }
}

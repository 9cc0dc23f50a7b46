package io.tidings.testing.services;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A real RabbitMQ node with its own port mapper, all on loopback. It is stopped at JVM exit at the latest. {@code
 * TEST_RABBITMQ_BIN} chooses another version than the one that {@code scripts/provision} gets.
 */
public final class RabbitMq implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(3);
    private static final String USER = "tidings";
    /** Erlang's schedulers spin while idle unless told not to, which starves the tests beside them. */
    private static final String ERLANG_FLAGS =
            "+sbwt none +sbwtdcpu none +sbwtdio none -start_epmd false -kernel inet_dist_use_interface {127,0,0,1}";

    private static @Nullable RabbitMq shared;

    private final Path folder = Scratch.folder("rabbitmq");
    private final String password = UUID.randomUUID().toString();
    private final int port = Loopback.freePort();
    private final int distributionPort = Loopback.freePort();
    private final int mapperPort = Loopback.freePort();
    private final ChildProcess mapper;
    private @Nullable ChildProcess server;

    private RabbitMq(List<String> settings) {
        List<String> lines = new ArrayList<>(List.of(
                "listeners.tcp.1 = " + Loopback.HOST + ":" + port,
                "distribution.listener.interface = " + Loopback.HOST,
                "default_user = " + USER,
                "default_pass = " + password,
                "log.console = true",
                "log.file = false"));
        lines.addAll(settings);
        try {
            Files.write(folder.resolve("rabbitmq.conf"), lines);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        mapper = ChildProcess.start(command("sh", "-c", "exec epmd")).awaitPort(mapperPort);
    }

    /** The node that all tests of this JVM share, and none may stop. It is started on first use. */
    public static synchronized RabbitMq shared() {
        if (shared == null) {
            shared = start();
        }
        return shared;
    }

    /** Starts a private node, with lines of {@code rabbitmq.conf} such as {@code "consumer_timeout = 60000"}. */
    public static RabbitMq start(String... settings) {
        RabbitMq broker = new RabbitMq(List.of(settings));
        broker.restart();
        return broker;
    }

    public int port() {
        return port;
    }

    /** The address of the default virtual host, with an administrator's credentials. */
    public String uri() {
        return uri(port);
    }

    /** The same address behind a proxy on this loopback port. */
    public String uri(int loopbackPort) {
        return "amqp://" + USER + ":" + password + "@" + Loopback.HOST + ":" + loopbackPort;
    }

    /** The configuration of an application that uses this node. */
    public Map<String, String> settings() {
        return Map.of("tidings.transport", "rabbitmq", "tidings.rabbitmq.uri", uri());
    }

    /** Runs {@code rabbitmqctl}, which takes about a second, and returns its output. */
    public String control(String... arguments) {
        ProcessBuilder builder = command(program("rabbitmqctl"), "--quiet");
        builder.command().addAll(List.of(arguments));
        return ChildProcess.run(builder, PATIENCE);
    }

    /** Shuts down in good order, cutting the clients off. */
    public synchronized void stop() {
        if (server != null) {
            server.stop();
        }
    }

    /** Sends SIGKILL; the next start recovers from what had reached the disk. */
    public synchronized void kill() {
        if (server != null) {
            server.kill();
        }
    }

    /** Stops the node if it runs, and starts it again with the same port and data. */
    public synchronized void restart() {
        stop();
        server = ChildProcess.start(command(program("rabbitmq-server"))).awaitOutput("Server startup complete");
    }

    /** Kills the node and deletes its data, so that {@link #restart} brings it back empty. */
    public synchronized void wipe() {
        kill();
        Scratch.delete(folder.resolve("data"));
    }

    /** What the node has logged since it last started. */
    public synchronized String log() {
        return server == null ? "" : server.output();
    }

    /** Kills a private node and deletes its data. */
    @Override
    public void close() {
        kill();
        mapper.kill();
        Scratch.delete(folder);
    }

    private ProcessBuilder command(String... line) {
        ProcessBuilder builder = new ProcessBuilder(line).directory(folder.toFile());
        Map<String, String> environment = builder.environment();
        environment.keySet().removeIf(name -> name.startsWith("RABBITMQ_"));
        environment.merge("PATH", Programs.bin("rabbitmq").toString(), (old, bin) -> bin + File.pathSeparator + old);
        environment.put("HOME", folder.toString());
        environment.put("LC_ALL", "C.UTF-8");
        environment.put("ERL_FLAGS", ERLANG_FLAGS);
        environment.put("ERL_EPMD_ADDRESS", Loopback.HOST);
        environment.put("ERL_EPMD_PORT", Integer.toString(mapperPort));
        environment.put("ERL_CRASH_DUMP_SECONDS", "0");
        // With this the start script becomes the server, rather than its parent, so that signals reach the server.
        environment.put("RUNNING_UNDER_SYSTEMD", "true");
        environment.put("RABBITMQ_NODENAME", "rabbit" + port + "@localhost");
        environment.put("RABBITMQ_DIST_PORT", Integer.toString(distributionPort));
        Map.of(
                        "RABBITMQ_CONFIG_FILE", "rabbitmq.conf",
                        "RABBITMQ_CONF_ENV_FILE", "rabbitmq-env.conf",
                        "RABBITMQ_ADVANCED_CONFIG_FILE", "advanced.config",
                        "RABBITMQ_ENABLED_PLUGINS_FILE", "enabled_plugins",
                        "RABBITMQ_MNESIA_BASE", "data",
                        "RABBITMQ_LOG_BASE", "log")
                .forEach((name, file) ->
                        environment.put(name, folder.resolve(file).toString()));
        return builder;
    }

    private static String program(String name) {
        return Programs.bin("rabbitmq").resolve(name).toString();
    }
}

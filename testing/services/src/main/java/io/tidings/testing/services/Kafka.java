package io.tidings.testing.services;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A real one-node Kafka cluster in a JVM of its own. It is stopped at JVM exit at the latest. */
public final class Kafka implements AutoCloseable {
    private static final List<String> QUICK_START = List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");
    private static final String CLUSTER_ID = "TidingsTestCluster000A";
    private static @Nullable Kafka shared;

    private final Path folder = Scratch.folder("kafka");
    private final int port = Loopback.freePort();
    private final int internalPort = Loopback.freePort();
    private final int controllerPort = Loopback.freePort();
    private final List<String> jvmOptions;
    private final List<String> settings;
    private int advertisedPort = port;
    private @Nullable ChildProcess broker;

    private Kafka(List<String> jvmOptions, String... settings) {
        this.jvmOptions = jvmOptions;
        this.settings = List.of(settings);
        writeSettings();
        ChildProcess.run(
                java(QUICK_START, "kafka.tools.StorageTool", "format", "-t", CLUSTER_ID, "-c", "server.properties"),
                Duration.ofMinutes(3));
    }

    /** The broker that all tests of this JVM share, and none may stop. It is started on first use. */
    public static synchronized Kafka shared() {
        if (shared == null) {
            shared = start();
        }
        return shared;
    }

    /**
     * Starts a private broker, with settings such as {@code "log.retention.ms=1000"}. Its listener for clients is named
     * {@code CLIENT}. Its JVM is set to start quickly rather than run fast.
     */
    public static Kafka start(String... settings) {
        return new Kafka(QUICK_START, settings).restart();
    }

    /** Like {@link #start}, with the optimising compiler and a heap fit for measurements. */
    public static Kafka startAtFullSpeed(String... settings) {
        return new Kafka(List.of("-Xms1g", "-XX:+UseG1GC"), settings).restart();
    }

    /** What clients connect to. */
    public synchronized String bootstrapServers() {
        return Loopback.HOST + ":" + advertisedPort;
    }

    /** A listener that stays plain and direct, whatever guards or proxies the one for clients. */
    public String internalServers() {
        return Loopback.HOST + ":" + internalPort;
    }

    public int port() {
        return port;
    }

    /** Shuts down in good order. */
    public synchronized void stop() {
        if (broker != null) {
            broker.stop();
        }
    }

    /** Sends SIGKILL; the next start recovers from the logs. */
    public synchronized void kill() {
        if (broker != null) {
            broker.kill();
        }
    }

    /** Stops the broker if it runs, and starts it again with the same ports and data. */
    public synchronized Kafka restart() {
        stop();
        writeSettings();
        broker = ChildProcess.start(java(jvmOptions, "kafka.Kafka", "server.properties"))
                .awaitOutput("Kafka Server started");
        return this;
    }

    /** Restarts, and from then on directs clients to a proxy that listens on this port and leads to {@link #port()}. */
    public synchronized void restartBehind(int proxyPort) {
        advertisedPort = proxyPort;
        restart();
    }

    /** The warnings and errors that the broker has logged since it last started. */
    public synchronized String log() {
        return broker == null ? "" : broker.output();
    }

    /** Ends the broker and deletes its data. */
    @Override
    public void close() {
        kill();
        Scratch.delete(folder);
    }

    private void writeSettings() {
        // The short broker session lets a killed broker register again at once.
        String defaults = """
                process.roles=broker,controller
                node.id=1
                controller.quorum.voters=1@%1$s:%5$d
                listeners=CLIENT://%1$s:%2$d,INTERNAL://%1$s:%4$d,CONTROLLER://%1$s:%5$d
                advertised.listeners=CLIENT://%1$s:%3$d,INTERNAL://%1$s:%4$d
                listener.security.protocol.map=CLIENT:PLAINTEXT,INTERNAL:PLAINTEXT,CONTROLLER:PLAINTEXT
                inter.broker.listener.name=INTERNAL
                controller.listener.names=CONTROLLER
                log.dirs=data
                auto.create.topics.enable=false
                broker.heartbeat.interval.ms=500
                broker.session.timeout.ms=4000
                group.initial.rebalance.delay.ms=0
                group.min.session.timeout.ms=1000
                log.cleaner.dedupe.buffer.size=4194304
                log.index.size.max.bytes=262144
                num.network.threads=2
                num.io.threads=4
                offsets.topic.num.partitions=1
                offsets.topic.replication.factor=1
                share.coordinator.state.topic.min.isr=1
                share.coordinator.state.topic.replication.factor=1
                transaction.state.log.min.isr=1
                transaction.state.log.num.partitions=1
                transaction.state.log.replication.factor=1
                """.formatted(Loopback.HOST, port, advertisedPort, internalPort, controllerPort);
        try {
            Files.writeString(folder.resolve("server.properties"), defaults + String.join("\n", settings));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private ProcessBuilder java(List<String> tuning, String mainClass, String... arguments) {
        List<String> options = new ArrayList<>(tuning);
        options.add("-Xmx1g");
        options.add("-Dorg.slf4j.simpleLogger.defaultLogLevel=warn");
        options.add("-Dorg.slf4j.simpleLogger.log.kafka.server.KafkaRaftServer=info");
        ProcessBuilder builder = Programs.java(options, mainClass, arguments).directory(folder.toFile());
        try (InputStream classPath = requireNonNull(
                Kafka.class.getResourceAsStream("kafka.classpath"), "Build testing/services with Maven first.")) {
            builder.environment().put("CLASSPATH", new String(classPath.readAllBytes(), UTF_8).strip());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return builder;
    }
}

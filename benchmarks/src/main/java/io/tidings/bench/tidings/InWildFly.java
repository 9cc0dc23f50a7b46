package io.tidings.bench.tidings;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.tidings.bench.Service;
import io.tidings.bench.Sql;
import io.tidings.bench.wide.Meter;
import io.tidings.bench.wide.Ways;
import io.tidings.testing.services.ChildProcess;
import io.tidings.testing.services.Loopback;
import io.tidings.testing.services.Programs;
import io.tidings.testing.services.Scratch;
import io.tidings.testing.services.WildFly;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/** Deploys {@link Ways} as a war, and passes its figures on. */
final class InWildFly {
    private static final Path TARGET = Programs.checkout().resolve("benchmarks/target");
    private static final String CLASSES = "io/tidings/bench/(Arrivals|wide/.*)\\.class";
    private static final String LIBRARIES =
            "(tidings-(api|core|cdi|memory|sql)-|cron-utils-|slf4j-api-|jackson-annotations-|jackson-(core|databind)-3).*\\.jar";

    private InWildFly() {}

    static void measure(Service service, Meter meter) throws IOException, InterruptedException {
        Path home = Scratch.folder("wildfly");
        int port = Loopback.freePort();
        String dataSource = WildFly.dataSource(
                "jdbc/shop", service.jdbcUrl(), service.user(), service.password(), Sql.POOL_SIZE, false);
        ProcessBuilder command =
                WildFly.install(unpack(), home, port, List.of("-Xms3g", "-Xmx3g", "-XX:+AlwaysPreTouch"), dataSource);
        writeWar(home.resolve("deployments/wide.war"));
        Files.createFile(home.resolve("deployments/wide.war.dodeploy"));
        try (ChildProcess server = ChildProcess.start(command.directory(home.toFile()))) {
            server.awaitOutput("started in").awaitPort(port);
            URI uri = URI.create("http://%s:%d/wide/?argument=%s&argument=%d"
                    .formatted(
                            Loopback.HOST, port, URLEncoder.encode(meter.cases().pattern(), UTF_8), meter.seconds()));
            AtomicBoolean done = new AtomicBoolean();
            try (Stream<String> lines = HttpClient.newHttpClient()
                    .send(
                            HttpRequest.newBuilder(uri)
                                    .version(HttpClient.Version.HTTP_1_1)
                                    .build(),
                            HttpResponse.BodyHandlers.ofLines())
                    .body()) {
                lines.forEach(meter.output().andThen(line -> done.set(line.equals("done"))));
            } finally {
                Files.writeString(TARGET.resolve("wildfly.log"), server.output());
            }
            if (!done.get()) {
                throw new IllegalStateException("The measurements failed. See benchmarks/target/wildfly.log.");
            }
        }
    }

    private static Path unpack() {
        Path servers = TARGET.resolve("servers");
        ChildProcess.run(
                new ProcessBuilder(
                                "mvn",
                                "--batch-mode",
                                "--quiet",
                                "--non-recursive",
                                "dependency:unpack",
                                "-Dartifact=org.wildfly:wildfly-dist:" + WildFly.VERSION + ":zip",
                                "-DoutputDirectory=" + servers,
                                "-DmarkersDirectory=" + servers)
                        .directory(Programs.checkout().toFile()),
                Duration.ofMinutes(10));
        return servers;
    }

    private static void writeWar(Path war) throws IOException {
        Path classes = TARGET.resolve("classes");
        try (Stream<Path> files = Files.walk(classes)) {
            for (Path file : files.map(classes::relativize)
                    .filter(path -> path.toString().matches(CLASSES))
                    .toList()) {
                Files.copy(classes.resolve(file), place(war, "classes/" + file));
            }
        }
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            String name = new File(entry).getName();
            if (name.matches(LIBRARIES)) {
                Files.copy(Path.of(entry), place(war, "lib/" + name));
            }
        }
        List<String> settings = new ArrayList<>(
                List.of("tidings.transport=sql", "tidings.sql.datasource=jdbc/shop", "tidings.service=bench"));
        Ways.SETTINGS.forEach((key, value) -> settings.add("tidings." + key + "=" + value));
        Files.write(place(war, "classes/META-INF/microprofile-config.properties"), settings);
        Files.createFile(place(war, "beans.xml"));
    }

    private static Path place(Path war, String name) throws IOException {
        Path file = war.resolve("WEB-INF").resolve(name);
        Files.createDirectories(requireNonNull(file.getParent()));
        return file;
    }
}

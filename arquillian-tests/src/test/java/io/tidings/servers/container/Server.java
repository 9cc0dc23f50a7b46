package io.tidings.servers.container;

import io.tidings.servers.container.Product.Outcome;
import io.tidings.testing.services.ChildProcess;
import io.tidings.testing.services.Loopback;
import io.tidings.testing.services.Scratch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jboss.arquillian.container.spi.client.container.DeploymentException;
import org.jboss.shrinkwrap.api.Archive;
import org.jboss.shrinkwrap.api.exporter.ZipExporter;

/**
 * The application server that the system property "server" names, on loopback.
 *
 * <p>Each product is driven through the folder that it watches and the log that it writes. The vendors' Arquillian
 * adapters cannot do all that these tests need: restart after a crash, show the log, and, on Payara Micro, deploy to a
 * server that is already running.
 */
public final class Server {
    private static Server current;

    private final String name = System.getProperty("server");
    private final Product product = Product.named(name);
    private final int port = Loopback.freePort();
    private final Map<String, Archive<?>> deployed = new LinkedHashMap<>();
    private Path home;
    private ChildProcess process;
    private int boots;

    private Server() {}

    public static synchronized Server current() {
        if (current == null) {
            current = new Server();
        }
        return current;
    }

    void start() {
        home = Scratch.folder(name);
        try {
            Files.createDirectories(product.watchedFolder(home));
            process = ChildProcess.start(product.install(home, port).directory(home.toFile()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        process.awaitOutput(product.readyMessage()).awaitPort(port);
    }

    /** Kills the server, and keeps its log beside the test reports. */
    void stop() {
        process.kill();
        try {
            Files.writeString(Path.of("target", name + "-" + ++boots + ".log"), log());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Scratch.delete(home);
    }

    /** Waits for the server to die, then starts a fresh one with the same applications. */
    public void restartAfterCrash() throws DeploymentException {
        process.awaitExit(Duration.ofMinutes(1));
        stop();
        start();
        for (Archive<?> archive : List.copyOf(deployed.values())) {
            deploy(archive);
        }
    }

    /** Throws, with what the server logged, if it refuses the archive. */
    public void deploy(Archive<?> archive) throws DeploymentException {
        Path draft = home.resolve(archive.getName());
        archive.as(ZipExporter.class).exportTo(draft.toFile(), true);
        Path file = product.watchedFolder(home).resolve(archive.getName());
        String newLog = changeAndAwait(file, () -> Files.move(draft, file), Outcome.DEPLOYED, Outcome.REFUSED);
        if (product.reports(Outcome.REFUSED, file, newLog)) {
            // WildFly keeps the parts that did start until the archive is taken away.
            change(() -> Files.delete(file));
            throw new DeploymentException(archive.getName() + " was refused:\n" + newLog);
        }
        deployed.put(archive.getName(), archive);
    }

    public void undeploy(Archive<?> archive) {
        if (deployed.remove(archive.getName()) != null) {
            Path file = product.watchedFolder(home).resolve(archive.getName());
            changeAndAwait(file, () -> Files.delete(file), Outcome.UNDEPLOYED);
        }
    }

    public String log() {
        return process.output();
    }

    public URI uri(String path) {
        return URI.create("http://" + Loopback.HOST + ":" + port + path);
    }

    /** Changes a file in the watched folder, waits for one of the outcomes, and returns what was logged meanwhile. */
    private String changeAndAwait(Path file, FileChange change, Outcome... outcomes) {
        int start = log().length();
        change(change);
        process.await(
                file.getFileName() + " to be " + List.of(outcomes),
                () -> Stream.of(outcomes).anyMatch(outcome -> product.reports(outcome, file, log().substring(start))));
        return log().substring(start);
    }

    private static void change(FileChange change) {
        try {
            change.apply();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static String applicationName(Archive<?> archive) {
        return archive.getName().substring(0, archive.getName().lastIndexOf('.'));
    }

    private interface FileChange {
        void apply() throws IOException;
    }
}

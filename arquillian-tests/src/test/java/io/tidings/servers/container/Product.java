package io.tidings.servers.container;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** What differs between application servers. */
interface Product {
    Path DISTRIBUTIONS = Path.of("target/servers").toAbsolutePath();

    /** Quick to start, and quick to let go of what is only softly held, so that a leak shows. */
    List<String> JVM_OPTIONS = List.of(
            "-Xms512m",
            "-Xmx1g",
            "-XX:MetaspaceSize=512m",
            "-XX:TieredStopAtLevel=1",
            "-XX:ReservedCodeCacheSize=160m",
            "-XX:+UseSerialGC",
            "-XX:SoftRefLRUPolicyMSPerMB=0",
            "-Djava.net.preferIPv4Stack=true");

    static Product named(String name) {
        return switch (name) {
            case "wildfly" -> new WildFly();
            case "payara6", "payara7" -> new PayaraMicro(name);
            case "liberty" -> new OpenLiberty();
            default -> throw new IllegalArgumentException("There is no server named " + name);
        };
    }

    /** Writes a configuration into an empty folder, and returns the command that starts the server from it. */
    ProcessBuilder install(Path home, int port) throws IOException;

    Path watchedFolder(Path home);

    String readyMessage();

    /** Whether the server has answered so to the last change of an archive, by a marker file or in its log since. */
    boolean reports(Outcome outcome, Path archive, String newLog);

    enum Outcome {
        DEPLOYED,
        REFUSED,
        UNDEPLOYED
    }
}

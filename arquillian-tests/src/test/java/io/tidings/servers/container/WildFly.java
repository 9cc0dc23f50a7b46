package io.tidings.servers.container;

import static io.tidings.testing.services.WildFly.dataSource;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** WildFly's default configuration, which has neither health nor telemetry, plus Reactive Messaging. */
final class WildFly implements Product {
    @Override
    public ProcessBuilder install(Path home, int port) throws IOException {
        String dataSources = Databases.describe((name, database) -> dataSource(
                name, database.url(), database.user(), database.password(), 10, !database.equals(Databases.SHOP)));
        ProcessBuilder command =
                io.tidings.testing.services.WildFly.install(DISTRIBUTIONS, home, port, JVM_OPTIONS, dataSources);
        Path standalone = home.resolve("configuration/standalone.xml");
        Files.writeString(standalone, configure(Files.readString(standalone)));
        return command;
    }

    private static String configure(String standalone) {
        return standalone
                // Lets an application's own identity store name users that the server's realm does not have.
                .replaceFirst("(?s)(:undertow:.*?<application-security-domain )", "$1integrated-jaspi='false' ")
                .replace("</extensions>", """
                        <extension module="org.wildfly.extension.microprofile.reactive-messaging-smallrye"/>
                        <extension module="org.wildfly.extension.microprofile.reactive-streams-operators-smallrye"/>
                        </extensions>""")
                .replace("</profile>", """
                        <subsystem xmlns="urn:wildfly:microprofile-reactive-messaging-smallrye:1.0"/>
                        <subsystem xmlns="urn:wildfly:microprofile-reactive-streams-operators-smallrye:1.0"/>
                        </profile>""");
    }

    @Override
    public Path watchedFolder(Path home) {
        return home.resolve("deployments");
    }

    @Override
    public String readyMessage() {
        return "WFLYSRV0025";
    }

    @Override
    public boolean reports(Outcome outcome, Path archive, String newLog) {
        return Files.exists(Path.of(archive
                + switch (outcome) {
                    case DEPLOYED -> ".deployed";
                    case REFUSED -> ".failed";
                    case UNDEPLOYED -> ".undeployed";
                }));
    }
}

package io.tidings.servers.container;

import io.tidings.testing.services.Loopback;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** WildFly's default configuration, which has neither health nor telemetry, plus Reactive Messaging. */
final class WildFly implements Product {
    private static final Path DISTRIBUTION = DISTRIBUTIONS.resolve("wildfly-39.0.1.Final");

    @Override
    public ProcessBuilder install(Path home, int port) throws IOException {
        Path configuration = Files.createDirectory(home.resolve("configuration"));
        try (Stream<Path> files = Files.list(DISTRIBUTION.resolve("standalone/configuration"))) {
            for (Path file : files.toList()) {
                Files.copy(file, configuration.resolve(file.getFileName()));
            }
        }
        Path standalone = configuration.resolve("standalone.xml");
        Files.writeString(standalone, configure(Files.readString(standalone)));

        Path driver = Files.createDirectories(home.resolve("modules/org/postgresql/main"));
        Files.copy(Jars.one("postgresql"), driver.resolve("postgresql.jar"));
        Files.writeString(driver.resolve("module.xml"), """
                <module xmlns="urn:jboss:module:1.9" name="org.postgresql">
                  <resources><resource-root path="postgresql.jar"/></resources>
                  <dependencies><module name="java.se"/><module name="jakarta.transaction.api"/></dependencies>
                </module>
                """);

        List<String> command = new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/java"));
        command.addAll(JVM_OPTIONS);
        Stream.of("io", "lang", "lang.invoke", "lang.reflect", "net", "security", "util", "util.concurrent")
                .forEach(name -> command.add("--add-opens=java.base/java." + name + "=ALL-UNNAMED"));
        command.addAll(List.of(
                "--add-opens=java.naming/javax.naming=ALL-UNNAMED",
                "-Dlogging.configuration="
                        + configuration.resolve("logging.properties").toUri(),
                "-Dorg.jboss.boot.log.file=" + home.resolve("log/server.log"),
                "-jar",
                DISTRIBUTION + "/jboss-modules.jar",
                "-mp",
                DISTRIBUTION + "/modules:" + home + "/modules",
                "org.jboss.as.standalone",
                "-Djboss.home.dir=" + DISTRIBUTION,
                "-Djboss.server.base.dir=" + home,
                "-Djboss.bind.address=127.0.0.1",
                "-Djboss.bind.address.management=127.0.0.1",
                "-Djboss.management.http.port=" + Loopback.freePort(),
                "-Djboss.http.port=" + port));
        return new ProcessBuilder(command);
    }

    private static String configure(String standalone) {
        String dataSources = Databases.describe((name, database) -> """
                <datasource jndi-name="java:/%s" pool-name="%s">
                  <connection-url>%s</connection-url>
                  <driver>postgresql</driver>
                  <pool><max-pool-size>10</max-pool-size></pool>
                  <security user-name="%s" password="%s"/>
                  <validation>
                    <valid-connection-checker class-name="%6$s.postgres.PostgreSQLValidConnectionChecker"/>
                    <validate-on-match>%7$b</validate-on-match>
                    <exception-sorter class-name="%6$s.postgres.PostgreSQLExceptionSorter"/>
                  </validation>
                </datasource>
                """.formatted(
                        name,
                        name.replace('/', '-'),
                        database.url(),
                        database.user(),
                        database.password(),
                        "org.jboss.jca.adapters.jdbc.extensions",
                        !database.equals(Databases.SHOP)));
        return standalone
                .replaceAll("<https-listener [^>]*>", "")
                // Lets an application's own identity store name users that the server's realm does not have.
                .replaceFirst("(?s)(:undertow:.*?<application-security-domain )", "$1integrated-jaspi='false' ")
                .replace("scan-interval=\"5000\"", "scan-interval=\"200\"")
                .replace("<named-formatter name=\"COLOR-PATTERN\"/>", "<named-formatter name=\"PATTERN\"/>")
                .replace("<drivers>", dataSources + "<drivers><driver name='postgresql' module='org.postgresql'/>")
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

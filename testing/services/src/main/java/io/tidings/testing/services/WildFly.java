package io.tidings.testing.services;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.postgresql.Driver;

/** WildFly's default configuration, on loopback and with PostgreSQL data sources. */
public final class WildFly {
    public static final String VERSION = "39.0.1.Final";

    private WildFly() {}

    /**
     * Writes a configuration into an empty folder, and returns the command that starts the server from it.
     *
     * @param distributions the folder that WildFly was unpacked into
     * @param dataSources made by {@link #dataSource}
     */
    public static ProcessBuilder install(
            Path distributions, Path home, int port, List<String> jvmOptions, String dataSources) throws IOException {
        Path distribution = distributions.resolve("wildfly-" + VERSION);
        Path configuration = Files.createDirectory(home.resolve("configuration"));
        try (Stream<Path> files = Files.list(distribution.resolve("standalone/configuration"))) {
            for (Path file : files.toList()) {
                Files.copy(file, configuration.resolve(file.getFileName()));
            }
        }
        Path standalone = configuration.resolve("standalone.xml");
        Files.writeString(standalone, configure(Files.readString(standalone), dataSources));

        Path driver = Files.createDirectories(home.resolve("modules/org/postgresql/main"));
        Files.copy(
                Path.of(URI.create(Driver.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toString())),
                driver.resolve("postgresql.jar"));
        Files.writeString(driver.resolve("module.xml"), """
                <module xmlns="urn:jboss:module:1.9" name="org.postgresql">
                  <resources><resource-root path="postgresql.jar"/></resources>
                  <dependencies><module name="java.se"/><module name="jakarta.transaction.api"/></dependencies>
                </module>
                """);

        List<String> command = new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/java"));
        command.addAll(jvmOptions);
        Stream.of("io", "lang", "lang.invoke", "lang.reflect", "net", "security", "util", "util.concurrent")
                .forEach(name -> command.add("--add-opens=java.base/java." + name + "=ALL-UNNAMED"));
        command.addAll(List.of(
                "--add-opens=java.naming/javax.naming=ALL-UNNAMED",
                "-Dlogging.configuration="
                        + configuration.resolve("logging.properties").toUri(),
                "-Dorg.jboss.boot.log.file=" + home.resolve("log/server.log"),
                "-jar",
                distribution + "/jboss-modules.jar",
                "-mp",
                distribution + "/modules:" + home + "/modules",
                "org.jboss.as.standalone",
                "-Djboss.home.dir=" + distribution,
                "-Djboss.server.base.dir=" + home,
                "-Djboss.bind.address=127.0.0.1",
                "-Djboss.bind.address.management=127.0.0.1",
                "-Djboss.management.http.port=" + Loopback.freePort(),
                "-Djboss.http.port=" + port));
        return new ProcessBuilder(command);
    }

    /** The configuration of a data source that is not XA. */
    public static String dataSource(
            String name, String url, String user, String password, int poolSize, boolean validate) {
        return """
                <datasource jndi-name="java:/%s" pool-name="%s">
                  <connection-url>%s</connection-url>
                  <driver>postgresql</driver>
                  <pool><max-pool-size>%8$d</max-pool-size></pool>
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
                        url,
                        user,
                        password,
                        "org.jboss.jca.adapters.jdbc.extensions",
                        validate,
                        poolSize);
    }

    private static String configure(String standalone, String dataSources) {
        return standalone
                .replaceAll("<https-listener [^>]*>", "")
                .replace("scan-interval=\"5000\"", "scan-interval=\"200\"")
                .replace("<named-formatter name=\"COLOR-PATTERN\"/>", "<named-formatter name=\"PATTERN\"/>")
                .replace("<drivers>", dataSources + "<drivers><driver name='postgresql' module='org.postgresql'/>");
    }
}

package io.tidings.servers.container;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Open Liberty's web profile, with health and Reactive Messaging but no telemetry. */
final class OpenLiberty implements Product {
    @Override
    public ProcessBuilder install(Path home, int port) throws IOException {
        String dataSources = Databases.describe((name, database) -> """
                <dataSource jndiName="%s" type="javax.sql.ConnectionPoolDataSource" %s>
                  <jdbcDriver libraryRef="postgresql"/>
                  <connectionManager maxPoolSize="10"/>
                  <properties.postgresql URL="%s" user="%s" password="%s"/>
                </dataSource>
                """.formatted(
                        name,
                        database.equals(Databases.SHOP) ? "" : "validationTimeout='5s'",
                        database.url(),
                        database.user(),
                        database.password()));
        Path server = home.resolve("servers/tests");
        Files.write(server.resolve("jvm.options"), JVM_OPTIONS);
        Files.writeString(
                server.resolve("server.xml"),
                Files.readString(Path.of("src/test/resources/servers/liberty.xml"))
                        .replace("@port@", "" + port)
                        .replace("@driver@", Jars.one("postgresql").toString())
                        .replace("@dataSources@", dataSources));
        ProcessBuilder command = new ProcessBuilder(DISTRIBUTIONS + "/wlp/bin/server", "run", "tests");
        command.environment().put("WLP_USER_DIR", home.toString());
        command.environment().put("JAVA_HOME", System.getProperty("java.home"));
        return command;
    }

    @Override
    public Path watchedFolder(Path home) {
        return home.resolve("servers/tests/dropins");
    }

    @Override
    public String readyMessage() {
        return "CWWKF0011I";
    }

    @Override
    public boolean reports(Outcome outcome, Path archive, String newLog) {
        return switch (outcome) {
            case DEPLOYED -> newLog.contains("CWWKZ0001I");
            case REFUSED -> Stream.of("CWWKZ0002E", "CWWKZ0004E", "CWWKZ0012I").anyMatch(newLog::contains);
            case UNDEPLOYED -> newLog.contains("CWWKZ0009I");
        };
    }
}

package io.tidings.servers.container;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Payara Micro, which has health and telemetry, with clustering and usage reporting off. */
final class PayaraMicro implements Product {
    private final Path jar;

    PayaraMicro(String name) {
        jar = DISTRIBUTIONS.resolve(name + ".jar");
    }

    @Override
    public ProcessBuilder install(Path home, int port) throws IOException {
        try (FileSystem contents = FileSystems.newFileSystem(jar)) {
            String domain = Files.readString(contents.getPath("MICRO-INF/domain/domain.xml"));
            Files.writeString(home.resolve("domain.xml"), configure(domain));
        }
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        command.addAll(JVM_OPTIONS);
        command.addAll(List.of("-Djava.io.tmpdir=" + home, "-jar", jar.toString(), "--port", "" + port));
        // Not --nocluster as well: that cancels --nohazelcast, and the data grid then listens on every interface.
        command.addAll(List.of("--nohazelcast", "--disablephonehome", "--rootdir", home + "/root"));
        command.addAll(List.of("--domainconfig", home + "/domain.xml", "--addlibs", "" + Jars.one("postgresql")));
        return new ProcessBuilder(command);
    }

    private static String configure(String domain) {
        String resources = Databases.describe((name, database) -> """
                <jdbc-resource jndi-name="%s" pool-name="%s"/>
                <jdbc-connection-pool name="%2$s" res-type="javax.sql.DataSource" steady-pool-size="0" max-pool-size="10"
                    datasource-classname="org.postgresql.ds.PGSimpleDataSource" is-connection-validation-required="%b"
                    connection-validation-method="table" validation-table-name="pg_am">
                  <property name="url" value="%s"/>
                  <property name="user" value="%s"/>
                  <property name="password" value="%s"/>
                </jdbc-connection-pool>
                """.formatted(
                        name,
                        name.replace('/', '-'),
                        !database.equals(Databases.SHOP),
                        database.url(),
                        database.user(),
                        database.password()));
        String references = Databases.describe((name, database) -> "<resource-ref ref='" + name + "'/>");
        return domain.replace(";AUTO_SERVER=TRUE", "")
                .replace("<network-listener ", "<network-listener address='127.0.0.1' ")
                .replace("<das-config>", "<das-config autodeploy-polling-interval-in-seconds='1'>")
                .replace("</resources>", resources + "</resources>")
                .replace("</server>", references + "</server>");
    }

    @Override
    public Path watchedFolder(Path home) {
        return home.resolve("root/autodeploy");
    }

    @Override
    public String readyMessage() {
        return " ready in ";
    }

    @Override
    public boolean reports(Outcome outcome, Path archive, String newLog) {
        return Files.exists(Path.of(archive
                + switch (outcome) {
                    case DEPLOYED -> "_deployed";
                    case REFUSED -> "_deployFailed";
                    case UNDEPLOYED -> "_undeployed";
                }));
    }
}

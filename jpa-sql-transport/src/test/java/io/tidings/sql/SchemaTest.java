package io.tidings.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import io.tidings.ConfigurationException;
import io.tidings.spi.IMessageReceiver;
import io.tidings.testing.services.PgBouncer;
import jakarta.persistence.Column;
import jakarta.persistence.Table;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SchemaTest extends OnPostgres {
    private static final Pattern TABLE =
            Pattern.compile("create table (?:if not exists )?(\\w+) \\((.*?)\n\\);", Pattern.DOTALL);
    private static final Pattern COLUMN = Pattern.compile("(?m)^ +(\\w+) +(\\w+)(?:\\((\\d+|max)\\))?(.*)$");

    /** The files are read as text, since no SQL Server is at hand to run its own. */
    @ParameterizedTest
    @EnumSource(Product.class)
    void theFilesDefineExactlyTheColumnsOfTheEntities(Product product) {
        List<String> mapped = new ArrayList<>(List.of("tidings_schema_version.version int required"));
        for (Class<?> entity : Entities.CLASSES) {
            Stream.of(entity.getDeclaredFields())
                    .filter(field -> !Modifier.isStatic(field.getModifiers()))
                    .forEach(field -> mapped.add(
                            describe(entity.getAnnotation(Table.class).name(), field)));
        }

        assertThat(columnsIn(scripts(product))).containsExactlyInAnyOrderElementsOf(mapped);
    }

    @Test
    void anApplicationsOwnUnitValidatesTheEntitiesAndReadsTheMessages() {
        HikariDataSource h2 = closing(new HikariDataSource(Pools.config(Pools.newH2Url())));
        for (DataSource source : List.of(pool, h2)) {
            closing(Node.on(source)).ensure(Node.QUEUE).send(Node.QUEUE, Node.message("m"));
            Configuration own = new Configuration().setProperty("hibernate.hbm2ddl.auto", "validate");
            own.getProperties().put("jakarta.persistence.nonJtaDataSource", source);
            Entities.CLASSES.forEach(own::addAnnotatedClass);

            try (SessionFactory unit = own.buildSessionFactory()) {
                List<TransportMessage> rows =
                        unit.fromSession(session -> session.createQuery("from TransportMessage", TransportMessage.class)
                                .list());
                assertThat(rows)
                        .singleElement()
                        .satisfies(row -> assertThat(row.body).asString(UTF_8).isEqualTo("m"));
            }
        }
    }

    @Test
    void withoutAutomaticCreationAMissingSchemaNamesTheFileAndNothingIsMade() {
        assertThatThrownBy(() -> node("sql.auto-create-schema=false"))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll("V1__messaging.sql", "io/tidings/sql/schema/postgresql/");
        assertThat(database.number("select count(*) from pg_class where relname like 'tidings%'"))
                .isZero();
    }

    @Test
    void aUserWhoMayOnlyChangeRowsIsToldWhatToRunAndThenWorks() {
        String role = database.name() + "_app";
        database.execute("create role " + role + " login password 'test'; revoke create on schema public from public");
        HikariConfig config = Pools.config(database);
        config.setUsername(role);
        config.setPassword("test");
        try (HikariDataSource limited = new HikariDataSource(config)) {
            assertThatThrownBy(() -> Node.on(limited))
                    .hasMessageContainingAll("permission denied", "V1__messaging.sql");

            database.execute(scripts(Product.POSTGRESQL));
            database.execute("grant select, insert, update, delete on all tables in schema public to " + role
                    + "; revoke insert, update, delete on tidings_schema_version from " + role
                    + "; grant usage on sequence tidings_id to " + role);
            try (Node node = Node.on(limited)) {
                IMessageReceiver receiver = node.open(Node.QUEUE);
                node.send(Node.QUEUE, Node.keyed("first", "k"), Node.keyed("second", "k"));
                assertThat(node.drain(receiver, 2)).containsExactly("first", "second");
            }
        } finally {
            database.execute("drop owned by " + role + "; drop role " + role);
        }
    }

    @Test
    void theManualsQueryCountsMessagesAndNotTurns() throws IOException {
        String manual = Files.readString(Path.of(System.getProperty("tidings-build.root"), "docs/transports/sql.md"));
        String query = manual.substring(
                manual.indexOf("select s.topic"), manual.indexOf(';', manual.indexOf("select s.topic")));
        node().ensure(Node.QUEUE).send(Node.QUEUE, Node.message("plain"), Node.keyed("keyed", "k"));

        assertThat(database.column("select name || ' ' || count from (" + query + ") backlog"))
                .containsExactly("orders 2");
    }

    @Test
    void aSchemaThatANewerNodeHasUpgradedIsAccepted() {
        database.execute(scripts(Product.POSTGRESQL) + "insert into tidings_schema_version values (999)");

        Node node = node().ensure(Node.QUEUE);

        assertThat(node.status(Node.QUEUE).backlog()).isZero();
    }

    @Test
    void fiveNodesStartAtOnceThroughPgBouncerMakeTheSchemaOnceAndDeliverByPolling() throws Exception {
        HikariConfig config = Pools.config(closing(PgBouncer.start(database)).database());
        config.addDataSourceProperty("prepareThreshold", "0");
        HikariDataSource bounced = closing(new HikariDataSource(config));
        Log log = closing(new Log());

        List<Node> nodes = Node.atOnce(
                5, i -> () -> closing(Node.on(bounced, Node.QUICK_POLLING)).ensure(Node.QUEUE));

        assertThat(log.lines("up to date")).hasSameSizeAs(Schema.SCRIPTS);
        IMessageReceiver receiver = nodes.get(0).open(Node.QUEUE);
        patiently().until(() -> !log.lines("PgBouncer").isEmpty());
        assertThat(listeners(database)).isEmpty();
        Future<List<String>> received = Node.inBackground(() -> nodes.get(0).drain(receiver, 4));
        for (int i = 1; i < 5; i++) {
            nodes.get(i).send(Node.QUEUE, Node.keyed("m" + i, "k"));
        }
        assertThat(received.get()).containsExactly("m1", "m2", "m3", "m4");
    }

    @Test
    void fiveNodesStartAtOnceOnAnEmptyH2Database() throws Exception {
        HikariDataSource h2 = closing(new HikariDataSource(Pools.config(Pools.newH2Url())));

        List<Node> nodes = Node.atOnce(5, i -> () -> closing(Node.on(h2)).ensure(Node.QUEUE));

        nodes.forEach(node -> node.send(Node.QUEUE, Node.message("m")));
        assertThat(nodes.get(0).status(Node.QUEUE).backlog()).isEqualTo(5);
    }

    private static String scripts(Product product) {
        return Schema.SCRIPTS.stream().map(name -> Schema.script(product, name)).collect(Collectors.joining());
    }

    private static String describe(String table, Field field) {
        Column column = field.getAnnotation(Column.class);
        String type = field.getType().getSimpleName().toLowerCase(Locale.ROOT).replace("integer", "int");
        String length = type.equals("string") ? "(" + column.length() + ")" : "";
        return table + "." + column.name() + " " + type + length + (column.nullable() ? "" : " required");
    }

    private static List<String> columnsIn(String script) {
        return TABLE.matcher(script)
                .results()
                .flatMap(table -> COLUMN.matcher(table.group(2))
                        .results()
                        .map(column -> table.group(1) + "." + column.group(1) + " "
                                + javaType(column.group(2), column.group(3))
                                + (column.group(4).contains("not null") ? " required" : "")))
                .toList();
    }

    private static String javaType(String sqlType, String length) {
        return switch (sqlType) {
            case "bigint" -> "long";
            case "integer" -> "int";
            case "smallint" -> "short";
            case "boolean", "bit" -> "boolean";
            case "bytea", "varbinary" -> "byte[]";
            case "varchar", "nvarchar", "text" ->
                "string(" + (length == null || length.equals("max") ? "" + Entities.UNBOUNDED : length) + ")";
            default -> sqlType;
        };
    }
}

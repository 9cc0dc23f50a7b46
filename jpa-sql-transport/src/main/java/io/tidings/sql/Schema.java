package io.tidings.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.tidings.ConfigurationException;
import io.tidings.MessagingException;
import io.tidings.TransportUnavailableException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.sql.SQLException;
import java.util.List;

/** Brings the database up to the version that this library needs. A later version is accepted, for rolling upgrades. */
final class Schema {
    /** The file at index n makes version n + 1, and ends by recording it. Each product has its own of that name. */
    static final List<String> SCRIPTS = List.of("V1__messaging.sql");

    private static final Logger LOG = System.getLogger(Schema.class.getName());
    private static final long LOCK = Fingerprints.number("tidings schema");

    private final Database database;
    private final SqlSettings settings;

    Schema(Database database, SqlSettings settings) {
        this.database = database;
        this.settings = settings;
    }

    static String script(Product product, String name) {
        String path = "/" + product.schemaFolder() + name;
        try (InputStream in = requireNonNull(Schema.class.getResourceAsStream(path), path)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void ensure() {
        int found = database.run(Schema::version);
        if (found >= SCRIPTS.size()) {
            return;
        }
        String remedy = "Run " + String.join(" and ", SCRIPTS.subList(found, SCRIPTS.size())) + " from "
                + database.product().schemaFolder() + " in the tidings-sql jar";
        if (!settings.autoCreateSchema()) {
            throw new ConfigurationException("The database behind '" + settings.dataSource() + "' has version " + found
                    + " of the Tidings schema and needs " + SCRIPTS.size() + ". " + remedy
                    + ", or set tidings.sql.auto-create-schema=true.");
        }
        try {
            if (database.product() == Product.H2) {
                // H2 commits each DDL statement and has no lock that outlasts that; its scripts can run twice.
                synchronized (Schema.class) {
                    database.runAtLength(Schema::upgrade);
                }
            } else {
                database.runAtLength(Schema::upgrade);
            }
        } catch (TransportUnavailableException e) {
            throw e;
        } catch (MessagingException e) {
            throw new MessagingException(
                    "The Tidings schema could not be created. " + e.getMessage() + ". " + remedy
                            + " as a user who may create tables.",
                    e);
        }
    }

    private static int upgrade(Session session) throws SQLException {
        session.begin();
        if (session.product() == Product.POSTGRESQL) {
            session.execute(
                    "set transaction isolation level read committed; select pg_advisory_xact_lock(" + LOCK + ")");
        } else if (session.product() == Product.SQLSERVER) {
            session.execute("""
                    declare @granted int;
                    select top 1 @granted = 0 from sys.objects; -- opens the implicit transaction that owns the lock
                    exec @granted = sp_getapplock @Resource = 'tidings schema', @LockMode = 'Exclusive', @LockTimeout = -1;
                    if @granted < 0 throw 50000, 'The lock on the Tidings schema was not granted.', 1;""");
        }
        for (int version = version(session); version < SCRIPTS.size(); version++) {
            session.execute(script(session.product(), SCRIPTS.get(version)));
            LOG.log(Level.INFO, "Ran {0} to bring the Tidings schema up to date.", SCRIPTS.get(version));
        }
        return SCRIPTS.size();
    }

    /** Asks the catalog first, as a failed statement would end a PostgreSQL transaction and alarm its log. */
    private static int version(Session session) throws SQLException {
        String exists = switch (session.product()) {
            case POSTGRESQL ->
                "select 1 from pg_class where relname = 'tidings_schema_version'"
                        + " and relnamespace in (select oid from pg_namespace where nspname = any(current_schemas(false)))";
            case H2 ->
                "select 1 from information_schema.tables"
                        + " where lower(table_name) = 'tidings_schema_version' and table_schema = current_schema";
            case SQLSERVER -> "select 1 where object_id('tidings_schema_version') is not null";
        };
        return session.query(exists, row -> true).isEmpty()
                ? 0
                : session.query("select max(version) from tidings_schema_version", row -> row.getInt(1))
                        .get(0);
    }
}

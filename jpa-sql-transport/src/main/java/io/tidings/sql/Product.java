package io.tidings.sql;

import io.tidings.ConfigurationException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Locale;

/** A database product, with the few statements that JPA has no words for. */
enum Product {
    POSTGRESQL(
            "select tidings_now()",
            "select nextval('tidings_id') from generate_series(1, ?)",
            "select txid_current()",
            "octet_length"),
    /** Its {@code current_timestamp} stands still during a transaction, which would end delays early. */
    H2(
            "select datediff(microsecond, timestamp with time zone '1970-01-01 00:00:00+00',"
                    + " executing_statement_start at time zone 'UTC')"
                    + " from information_schema.sessions where session_id = session_id()",
            "select next value for tidings_id from system_range(1, ?)",
            "select transaction_id()",
            "octet_length"),
    SQLSERVER(
            "select datediff_big(microsecond, '19700101', sysutcdatetime())",
            "select next value for tidings_id from string_split(space(? - 1), ' ')",
            "select current_transaction_id()",
            "datalength");

    final String now;
    final String nextIds;
    final String transactionId;
    final String byteLength;

    Product(String now, String nextIds, String transactionId, String byteLength) {
        this.now = now;
        this.nextIds = nextIds;
        this.transactionId = transactionId;
        this.byteLength = byteLength;
    }

    static Product of(Connection connection) throws SQLException {
        String name = connection.getMetaData().getDatabaseProductName();
        return switch (name) {
            case "PostgreSQL" -> POSTGRESQL;
            case "H2" -> H2;
            case "Microsoft SQL Server" -> SQLSERVER;
            default ->
                throw new ConfigurationException(
                        "The SQL transport does not support " + name + ". Give it PostgreSQL, SQL Server or H2.");
        };
    }

    /** Where its schema files are on the class path. */
    String schemaFolder() {
        return "io/tidings/sql/schema/" + name().toLowerCase(Locale.ROOT) + "/";
    }
}

package io.tidings.servers.container;

import io.tidings.testing.services.Database;
import io.tidings.testing.services.Postgres;
import io.tidings.testing.services.TcpProxy;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Collectors;

/** The database behind the data sources that every server defines. None is XA, and each pool holds ten. */
public final class Databases {
    public static final Database SHOP = Postgres.shared().createDatabase();

    /** Lies between the database and the data source jdbc/unreliable. */
    public static final TcpProxy NETWORK = TcpProxy.to(SHOP.port());

    private Databases() {}

    /** Joins a piece of server configuration for each data source. */
    static String describe(BiFunction<String, Database, String> dataSource) {
        return Map.of("jdbc/shop", SHOP, "jdbc/unreliable", SHOP.through(NETWORK.port())).entrySet().stream()
                .map(entry -> dataSource.apply(entry.getKey(), entry.getValue()))
                .collect(Collectors.joining());
    }

    /** Leaves the applications' own tables, empty, and nothing of the library's. */
    public static void reset() {
        SHOP.execute("""
                drop schema public cascade;
                create schema public;
                create table effect (position bigserial, kind text, subject text);
                create table purchase (id text primary key);
                create table invoice (id text primary key, purchase text);
                """);
    }
}

package io.tidings.bench;

import static java.util.Objects.requireNonNull;

import java.util.Map;

/** How a trial's JVM reaches what the suite has started: a broker, a database, both or neither. */
public record Service(String transport, String broker, String jdbcUrl, String user, String password) {
    private static final String PREFIX = "BENCH_";

    public static Service fromEnvironment() {
        return new Service(
                variable("TRANSPORT"),
                variable("BROKER"),
                variable("JDBC_URL"),
                variable("USER"),
                variable("PASSWORD"));
    }

    Map<String, String> toEnvironment() {
        return Map.of(
                PREFIX + "TRANSPORT",
                transport,
                PREFIX + "BROKER",
                broker,
                PREFIX + "JDBC_URL",
                jdbcUrl,
                PREFIX + "USER",
                user,
                PREFIX + "PASSWORD",
                password);
    }

    private static String variable(String name) {
        return requireNonNull(System.getenv(PREFIX + name), name);
    }
}

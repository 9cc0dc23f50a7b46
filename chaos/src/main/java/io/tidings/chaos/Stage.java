package io.tidings.chaos;

import io.tidings.testing.application.Application;
import io.tidings.testing.services.Database;
import io.tidings.testing.services.Kafka;
import io.tidings.testing.services.Postgres;
import io.tidings.testing.services.RabbitMq;
import io.tidings.testing.services.TcpProxy;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Random;

/** The database and the broker of one run, each behind a proxy that the nodes connect through. */
final class Stage implements AutoCloseable {
    /** How long a silent node keeps its messages. Kafka allows no less. */
    static final Duration LEASE = Duration.ofSeconds(6);

    /** A server that can be killed. */
    record Server(TcpProxy proxy, Runnable kill, Runnable restart) {}

    private final List<Server> servers = new ArrayList<>();
    private final Database database;

    /** Starts the servers, and writes the nodes' settings into the run's folder. */
    Stage(String transport, Path folder) throws IOException {
        Postgres postgres = Postgres.start("max_connections=200");
        database = postgres.createDatabase();
        database.execute(Books.SCHEMA);
        TcpProxy toDatabase = TcpProxy.to(postgres.port());
        servers.add(new Server(toDatabase, postgres::kill, postgres::restart));

        Properties settings = new Properties();
        settings.putAll(Map.of(
                "url",
                database.through(toDatabase.port()).url(),
                "user",
                database.user(),
                "password",
                database.password()));
        settings.putAll(Map.of(
                "tidings.transport", transport,
                "tidings.service", "shop",
                "tidings.sql.datasource", Application.DATASOURCE,
                "tidings.sql.lock-duration", LEASE.toString(),
                "tidings.sql.max-polling-interval", "2s",
                "tidings.retry.initial-delay", "200ms",
                "tidings.retry.max-delay", "2s",
                "tidings.connect-wait-timeout", "10s",
                "tidings.reconnect.initial-delay", "200ms"));
        settings.putAll(startBroker(transport));
        try (Writer writer = Files.newBufferedWriter(folder.resolve(Node.SETTINGS_FILE))) {
            settings.store(writer, null);
        }
    }

    /** The database, with no proxy in between. */
    Database database() {
        return database;
    }

    /** Picks the broker twice as often as the database beside it. */
    Server anyServer(Random random) {
        return servers.get(Math.min(random.nextInt(3), servers.size() - 1));
    }

    @Override
    public void close() {
        for (Server server : servers) {
            server.proxy().close();
            server.kill().run();
        }
    }

    private Map<String, String> startBroker(String transport) {
        if (transport.equals("rabbitmq")) {
            RabbitMq rabbit = RabbitMq.start();
            TcpProxy proxy = TcpProxy.to(rabbit.port());
            servers.add(new Server(proxy, rabbit::kill, rabbit::restart));
            return Map.of(
                    "tidings.rabbitmq.uri",
                    rabbit.uri(proxy.port()),
                    "tidings.rabbitmq.heartbeat",
                    LEASE.dividedBy(3).toString());
        }
        if (transport.equals("kafka")) {
            Kafka kafka = Kafka.start();
            TcpProxy proxy = TcpProxy.to(kafka.port());
            kafka.restartBehind(proxy.port());
            servers.add(new Server(proxy, kafka::kill, kafka::restart));
            return Map.of(
                    "tidings.kafka.bootstrap-servers", kafka.bootstrapServers(),
                    "tidings.kafka.client.session.timeout.ms", Long.toString(LEASE.toMillis()),
                    "tidings.kafka.client.heartbeat.interval.ms", "1000");
        }
        return Map.of();
    }
}

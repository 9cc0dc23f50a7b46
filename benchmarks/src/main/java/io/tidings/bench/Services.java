package io.tidings.bench;

import io.tidings.testing.services.Database;
import io.tidings.testing.services.Kafka;
import io.tidings.testing.services.Postgres;
import io.tidings.testing.services.RabbitMq;
import org.jspecify.annotations.Nullable;

/** The servers of one suite. They end with this JVM. */
final class Services {
    private final String transport;
    private final String broker;
    private final @Nullable Postgres postgres;

    Services(String transport, boolean withDatabase) {
        this.transport = transport;
        this.postgres = withDatabase ? Postgres.start("shared_buffers=1GB", "max_wal_size=4GB") : null;
        this.broker = switch (transport) {
            case "kafka" -> Kafka.startAtFullSpeed().bootstrapServers();
            case "rabbitmq" -> RabbitMq.start().uri();
            default -> "";
        };
    }

    /** Gives a trial an empty database, with no earlier trial's writes still to be flushed. */
    Service forTrial() {
        if (postgres == null) {
            return new Service(transport, broker, "", "", "");
        }
        Database database = postgres.createDatabase();
        database.execute("checkpoint");
        return new Service(transport, broker, database.url(), database.user(), database.password());
    }
}

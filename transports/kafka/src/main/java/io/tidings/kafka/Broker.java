package io.tidings.kafka;

import java.time.Duration;

/** The transport's clients and settings, as its parts share them once it has connected. */
record Broker(
        KafkaSettings settings,
        Names names,
        Clients clients,
        Cluster cluster,
        Publisher publisher,
        LogReader log,
        DeadLetters deadLetters)
        implements AutoCloseable {
    static Broker open(KafkaSettings settings, Clients clients, Duration patience) {
        Names names = new Names(settings.prefix());
        Cluster cluster = new Cluster(clients.admin());
        try {
            cluster.ping(patience);
            BulkProducer bulk = new BulkProducer(() -> clients.lingeringProducer(cluster.addresses()));
            Publisher publisher = new Publisher(clients.producer(), bulk, cluster, names);
            LogReader log = new LogReader(clients, cluster, patience);
            return new Broker(
                    settings, names, clients, cluster, publisher, log, new DeadLetters(names, cluster, publisher, log));
        } catch (RuntimeException e) {
            cluster.close();
            throw e;
        }
    }

    @Override
    public void close() {
        try (cluster) {
            publisher.close();
        }
    }
}

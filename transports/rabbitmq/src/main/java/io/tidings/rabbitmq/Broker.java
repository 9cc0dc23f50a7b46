package io.tidings.rabbitmq;

import io.tidings.Address;
import java.util.function.Consumer;

/** What the parts of one transport share. */
record Broker(
        RabbitMqSettings settings, Threads threads, Connections connections, Catalog catalog, Publisher publisher) {
    ConsumerChannel openChannel(Address.Source owner, String queue, Consumer<RuntimeException> onFailure) {
        return new ConsumerChannel(connections.consuming(), owner, queue, threads, onFailure);
    }
}

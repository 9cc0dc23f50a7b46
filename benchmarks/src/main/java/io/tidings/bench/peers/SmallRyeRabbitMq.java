package io.tidings.bench.peers;

import io.smallrye.reactive.messaging.rabbitmq.OutgoingRabbitMQMetadata;
import io.tidings.bench.Service;
import io.tidings.bench.bare.BareRabbitMq;
import java.util.HashMap;
import java.util.Map;
import org.eclipse.microprofile.reactive.messaging.Message;

/** The RabbitMQ connector on a quorum queue, with confirms and persistent messages. */
public final class SmallRyeRabbitMq extends SmallRye {
    private static final OutgoingRabbitMQMetadata PERSISTENT =
            OutgoingRabbitMQMetadata.builder().withDeliveryMode(2).build();

    public SmallRyeRabbitMq(Service service) throws Exception {
        this(service, BareRabbitMq.createQueue(service));
    }

    private SmallRyeRabbitMq(Service service, String queue) throws Exception {
        super(
                channel(
                        service,
                        Map.of("exchange.name", "\"\"", "default-routing-key", queue, "publish-confirms", "true")),
                channel(
                        service,
                        Map.of("queue.name", queue, "queue.declare", "false", "max-outstanding-messages", "1000")));
    }

    @Override
    Message<byte[]> durable(Message<byte[]> message) {
        return message.addMetadata(PERSISTENT);
    }

    private static Map<String, String> channel(Service service, Map<String, String> own) throws Exception {
        com.rabbitmq.client.ConnectionFactory broker = BareRabbitMq.factory(service);
        Map<String, String> attributes = new HashMap<>(own);
        attributes.putAll(Map.of(
                "connector", "smallrye-rabbitmq",
                "host", broker.getHost(),
                "port", Integer.toString(broker.getPort()),
                "username", broker.getUsername(),
                "password", broker.getPassword(),
                "virtual-host", broker.getVirtualHost(),
                "exchange.declare", "false",
                "tracing.enabled", "false"));
        return attributes;
    }
}

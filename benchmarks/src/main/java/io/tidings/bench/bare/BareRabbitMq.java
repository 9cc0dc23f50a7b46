package io.tidings.bench.bare;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.MessageProperties;
import io.tidings.bench.Arrivals;
import io.tidings.bench.IContender;
import io.tidings.bench.Order;
import io.tidings.bench.Service;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** amqp-client: a confirming channel for each sender, and one acknowledgement for each 500 deliveries. */
public class BareRabbitMq implements IContender {
    private static final int PREFETCH = 2_000;
    private static final int ACK_EVERY = 500;

    private final String queue;
    private final Connection connection;
    private final Map<Thread, Channel> channels = new ConcurrentHashMap<>();

    public BareRabbitMq(Service service) throws Exception {
        queue = createQueue(service);
        connection = factory(service).newConnection();
    }

    public static ConnectionFactory factory(Service service) throws Exception {
        ConnectionFactory factory = new ConnectionFactory();
        factory.setUri(service.broker());
        return factory;
    }

    /** Makes a quorum queue for this JVM. */
    public static String createQueue(Service service) throws Exception {
        try (Connection declaring = factory(service).newConnection()) {
            return declaring
                    .createChannel()
                    .queueDeclare(
                            "orders-" + ProcessHandle.current().pid(),
                            true,
                            false,
                            false,
                            Map.of("x-queue-type", "quorum"))
                    .getQueue();
        }
    }

    @Override
    public void send(Order order) throws Exception {
        sendBatch(List.of(order));
    }

    @Override
    public void sendBatch(List<Order> orders) throws Exception {
        Channel channel = channels.get(Thread.currentThread());
        if (channel == null) {
            channel = connection.createChannel();
            channel.confirmSelect();
            channels.put(Thread.currentThread(), channel);
        }
        for (Order order : orders) {
            channel.basicPublish("", queue, properties(order), order.toJson());
        }
        channel.waitForConfirmsOrDie();
    }

    @Override
    public AutoCloseable consume() throws IOException {
        Channel channel = connection.createChannel();
        channel.basicQos(PREFETCH);
        channel.basicConsume(
                queue,
                (consumer, delivery) -> {
                    Arrivals.record(Order.fromJson(delivery.getBody()).number());
                    if (delivery.getEnvelope().getDeliveryTag() % ACK_EVERY == 0) {
                        channel.basicAck(delivery.getEnvelope().getDeliveryTag(), true);
                    }
                },
                consumer -> {});
        return () -> {
            channel.basicAck(0, true);
            channel.close();
        };
    }

    @Override
    public void close() {
        connection.abort();
    }

    AMQP.BasicProperties properties(Order order) {
        return MessageProperties.MINIMAL_PERSISTENT_BASIC;
    }
}

package io.tidings.servers;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.AMQP.BasicProperties;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import io.tidings.testing.services.RabbitMq;
import java.util.List;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Tag;

@Tag("one-server")
class RabbitMqShopTest extends DurableShopChecks {
    @Deployment(testable = false)
    static WebArchive war() {
        return war("shop");
    }

    @Override
    WebArchive replica() {
        return war("replica");
    }

    @Override
    void deliverAgain(String messageId, String purchase) throws Exception {
        ConnectionFactory factory = new ConnectionFactory();
        factory.setUri(RabbitMq.shared().uri());
        try (Connection connection = factory.newConnection()) {
            BasicProperties properties =
                    new BasicProperties.Builder().messageId(messageId).build();
            connection
                    .createChannel()
                    .basicPublish(
                            "submitted", "", properties, submitted(purchase).getBytes(UTF_8));
        }
    }

    private static WebArchive war(String name) {
        return shop(
                        name,
                        List.of(
                                "tidings.transport=rabbitmq",
                                "tidings.rabbitmq.uri=" + RabbitMq.shared().uri()))
                .addAsLibraries(Wars.jars("tidings-rabbitmq|amqp-client"));
    }
}

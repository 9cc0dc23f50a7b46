package io.tidings.bench.bare;

import com.rabbitmq.client.AMQP;
import io.tidings.bench.Order;
import io.tidings.bench.Service;
import java.util.Map;

/** The bare client with Tidings' messages: three headers, and the id and content type as properties too. */
public final class LadenRabbitMq extends BareRabbitMq {
    public LadenRabbitMq(Service service) throws Exception {
        super(service);
    }

    @Override
    AMQP.BasicProperties properties(Order order) {
        WireHeaders headers = WireHeaders.of(order);
        return super.properties(order)
                .builder()
                .messageId(headers.id())
                .contentType(WireHeaders.JSON)
                .headers(Map.copyOf(headers.toMap()))
                .build();
    }
}

package io.tidings.bench.bare;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidings.bench.Order;
import io.tidings.bench.Service;
import org.apache.kafka.clients.producer.ProducerRecord;

/** The bare client with Tidings' records: three headers, and the message's id as the key. */
public final class LadenKafka extends BareKafka {
    public LadenKafka(Service service) throws Exception {
        super(service);
    }

    @Override
    ProducerRecord<byte[], byte[]> toRecord(String topic, Order order) {
        WireHeaders headers = WireHeaders.of(order);
        var record = new ProducerRecord<>(topic, headers.id().getBytes(UTF_8), order.toJson());
        headers.toMap().forEach((name, value) -> record.headers().add(name, value.getBytes(UTF_8)));
        return record;
    }
}

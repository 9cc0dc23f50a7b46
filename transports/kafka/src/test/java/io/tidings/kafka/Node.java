package io.tidings.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidings.Address;
import io.tidings.DestinationDeclaration;
import io.tidings.MessageHeaders;
import io.tidings.spi.Delivery;
import io.tidings.spi.Envelope;
import io.tidings.spi.IMessageReceiver;
import io.tidings.spi.ITransportContext;
import io.tidings.spi.OutgoingMessage;
import io.tidings.spi.Redelivery;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A transport, with the few steps that tests take on it. A message's body is its id. */
record Node(KafkaTransport transport) implements AutoCloseable {
    static Node connect(ITransportContext context) {
        KafkaTransport transport = (KafkaTransport) new KafkaProvider().create(context);
        transport.connect();
        return new Node(transport);
    }

    static Envelope message(String id) {
        return new Envelope(Map.of(MessageHeaders.ID, id), id.getBytes(UTF_8));
    }

    static Envelope keyed(String key, String id) {
        return message(id).with(MessageHeaders.PARTITION_KEY, key);
    }

    /** Messages whose ids count from 0. */
    static List<Envelope> numbered(int count) {
        return IntStream.range(0, count).mapToObj(i -> message("" + i)).toList();
    }

    static List<String> ids(List<Delivery> deliveries) {
        return deliveries.stream().map(delivery -> delivery.envelope().id()).toList();
    }

    static List<Delivery> take(IMessageReceiver receiver, int count) {
        List<Delivery> taken = new ArrayList<>();
        Site.eventually().until(() -> {
            taken.addAll(receiver.receive(count - taken.size(), Long.MAX_VALUE, Duration.ofMillis(200)));
            return taken.size() == count;
        });
        return taken;
    }

    /** What a receiver has after it has read to the end of its partitions. */
    static List<Delivery> look(IMessageReceiver receiver) {
        return receiver.receive(Integer.MAX_VALUE, Long.MAX_VALUE, Duration.ZERO);
    }

    void send(Address destination, List<Envelope> envelopes) {
        transport.send(destination, envelopes.stream().map(OutgoingMessage::of).toList());
    }

    void enqueue(List<Envelope> envelopes) {
        send(Site.QUEUE, envelopes);
    }

    IMessageReceiver open() {
        return transport.openReceiver(DestinationDeclaration.of(Site.QUEUE));
    }

    void complete(List<Delivery> deliveries) {
        assertThat(transport.complete(deliveries)).as("stale deliveries").isEmpty();
    }

    void retry(List<Delivery> deliveries, Duration delay) {
        List<Redelivery> retries = deliveries.stream()
                .map(delivery ->
                        new Redelivery(delivery, delivery.envelope().with(MessageHeaders.ATTEMPTS, "1"), delay))
                .toList();
        assertThat(transport.redeliver(retries)).as("stale deliveries").isEmpty();
    }

    @Override
    public void close() {
        transport.close();
    }
}

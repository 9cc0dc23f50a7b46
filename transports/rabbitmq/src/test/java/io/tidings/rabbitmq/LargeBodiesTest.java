package io.tidings.rabbitmq;

import static io.tidings.rabbitmq.Clients.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidings.DestinationDeclaration;
import io.tidings.MessageHeaders;
import io.tidings.spi.Delivery;
import io.tidings.spi.Envelope;
import io.tidings.spi.IMessageFeed;
import io.tidings.spi.OutgoingMessage;
import io.tidings.testing.services.RabbitMq;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class LargeBodiesTest {
    private static final int COUNT = 90;

    @RegisterExtension
    final Clients clients = new Clients();

    @Test
    void aWindowMadeForSmallBodiesKeepsOnlyPartOfLargeOnesAndLosesNone() {
        RabbitMqTransport transport = clients.transport(RabbitMq.shared().uri());
        DestinationDeclaration queue = DestinationDeclaration.of(Clients.newQueue());
        transport.ensure(List.of(queue));
        for (int id = 0; id < COUNT; id++) {
            Envelope large = new Envelope(Map.of(MessageHeaders.ID, "m" + id), new byte[1 << 20]);
            transport.send(queue.address(), List.of(OutgoingMessage.of(large)));
        }
        BlockingQueue<Delivery> arrived = new LinkedBlockingQueue<>();
        IMessageFeed feed = clients.keep(transport.openFeed(queue, 4_096, Clients.into(arrived)));
        await().until(() -> arrived.size() >= 32
                && transport.inspect(Set.of(queue.source())).get(0).backlog() == 0);

        feed.resize(8);
        assertThat(arrived).hasSize(32);

        Set<String> handled = new HashSet<>();
        await().pollInSameThread().until(() -> {
            List<Delivery> batch = new ArrayList<>();
            arrived.drainTo(batch);
            batch.forEach(delivery -> handled.add(delivery.envelope().id()));
            transport.complete(batch);
            return handled.size() == COUNT;
        });
    }
}

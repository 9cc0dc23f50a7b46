package io.tidings.bench.peers;

import io.smallrye.mutiny.Multi;
import io.tidings.bench.IContender;
import io.tidings.bench.Order;
import io.tidings.bench.Service;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.eclipse.microprofile.reactive.messaging.Outgoing;

/** A channel between two beans, fed from a backlog of JSON in memory. */
public final class SmallRyeInProcess implements IContender {
    private static final List<byte[]> BACKLOG = new ArrayList<>();

    public SmallRyeInProcess(Service none) {}

    @Override
    public void send(Order order) {
        BACKLOG.add(order.toJson());
    }

    @Override
    public void sendBatch(List<Order> orders) {
        orders.forEach(this::send);
    }

    @Override
    public AutoCloseable consume() {
        return SmallRye.deploy("", Map.of(), Backlog.class, SmallRye.Shipping.class);
    }

    @Override
    public void close() {}

    @ApplicationScoped
    public static class Backlog {
        @Outgoing("orders")
        public Multi<byte[]> orders() {
            List<byte[]> orders = List.copyOf(BACKLOG);
            BACKLOG.clear();
            return Multi.createFrom().iterable(orders);
        }
    }
}

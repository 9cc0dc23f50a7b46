package io.tidings.bench.peers;

import io.smallrye.config.PropertiesConfigSource;
import io.smallrye.reactive.messaging.annotations.Blocking;
import io.tidings.bench.Arrivals;
import io.tidings.bench.IContender;
import io.tidings.bench.Order;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.eclipse.microprofile.config.ConfigProvider;
import org.eclipse.microprofile.config.spi.ConfigProviderResolver;
import org.eclipse.microprofile.reactive.messaging.Channel;
import org.eclipse.microprofile.reactive.messaging.Emitter;
import org.eclipse.microprofile.reactive.messaging.Incoming;
import org.eclipse.microprofile.reactive.messaging.Message;
import org.eclipse.microprofile.reactive.messaging.OnOverflow;
import org.jboss.weld.environment.se.Weld;
import org.jboss.weld.environment.se.WeldContainer;

/** SmallRye Reactive Messaging on a broker. Its consumers start with their container, so each has one of its own. */
abstract class SmallRye implements IContender {
    private final Map<String, String> incoming;
    private final WeldContainer senders;
    private final Sender sender;

    /** The maps hold the attributes of the two channels. */
    SmallRye(Map<String, String> outgoing, Map<String, String> incoming) {
        this.incoming = incoming;
        this.senders = deploy("mp.messaging.outgoing.sent.", outgoing, Sender.class);
        this.sender = senders.select(Sender.class).get();
    }

    static WeldContainer deploy(String prefix, Map<String, String> attributes, Class<?>... beans) {
        Map<String, String> properties = new HashMap<>();
        attributes.forEach((name, value) -> properties.put(prefix + name, value));
        properties.put("smallrye.messaging.worker.handlers.max-concurrency", Integer.toString(CONCURRENCY));
        // Each container keeps the configuration that it starts with, and its channels go on reading it.
        ConfigProviderResolver configs = ConfigProviderResolver.instance();
        configs.releaseConfig(ConfigProvider.getConfig());
        configs.registerConfig(
                configs.getBuilder()
                        .withSources(new PropertiesConfigSource(properties, "channels", 100))
                        .build(),
                Thread.currentThread().getContextClassLoader());
        return new Weld(UUID.randomUUID().toString())
                .addBeanClasses(beans)
                .skipShutdownHook()
                .initialize();
    }

    /** Adds what the broker needs to keep a message. */
    Message<byte[]> durable(Message<byte[]> message) {
        return message;
    }

    @Override
    public void send(Order order) {
        sendAsync(order).join();
    }

    @Override
    public void sendBatch(List<Order> orders) {
        orders.stream().map(this::sendAsync).toList().forEach(CompletableFuture::join);
    }

    @Override
    public AutoCloseable consume() {
        WeldContainer handlers = deploy("mp.messaging.incoming.orders.", incoming, Shipping.class);
        return () -> {
            Thread.sleep(500); // the last acknowledgements are still on their way
            handlers.close();
        };
    }

    @Override
    public void close() {
        senders.close();
    }

    private CompletableFuture<Void> sendAsync(Order order) {
        CompletableFuture<Void> confirmed = new CompletableFuture<>();
        sender.emitter.send(durable(Message.of(order.toJson()))
                .withAck(() -> {
                    confirmed.complete(null);
                    return confirmed;
                })
                .withNack(failure -> {
                    confirmed.completeExceptionally(failure);
                    return CompletableFuture.completedFuture(null);
                }));
        return confirmed;
    }

    @Dependent
    static class Sender {
        @Inject
        @Channel("sent")
        @OnOverflow(OnOverflow.Strategy.UNBOUNDED_BUFFER)
        Emitter<byte[]> emitter;
    }

    @ApplicationScoped
    public static class Shipping {
        @Incoming("orders")
        @Blocking(value = "handlers", ordered = false)
        public void ship(byte[] json) {
            Arrivals.record(Order.fromJson(json).number());
        }
    }
}

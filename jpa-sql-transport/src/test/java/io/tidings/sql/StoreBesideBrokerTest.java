package io.tidings.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.agroal.api.AgroalDataSource;
import io.tidings.Address;
import io.tidings.DestinationNotFoundException;
import io.tidings.MessagingSetup;
import io.tidings.SourceStatus;
import io.tidings.conformance.PlainContext;
import io.tidings.core.Messaging;
import io.tidings.spi.Delivery;
import io.tidings.spi.IMessageTransport;
import io.tidings.spi.ITransportContext;
import io.tidings.spi.ITransportProvider;
import io.tidings.spi.OutgoingMessage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sends in real JTA transactions, on their way to a broker that only records them. */
class StoreBesideBrokerTest {
    record Order(String id) {}

    private final Broker broker = new Broker();
    private final List<Messaging> nodes = new ArrayList<>();
    private AgroalDataSource pool;

    @BeforeEach
    void openDatabase() {
        pool = Jta.pool(Pools.newH2Url(), "sa", "", 8, true);
    }

    @AfterEach
    void stop() {
        broker.answering.complete(true);
        nodes.forEach(Messaging::close);
        pool.close();
    }

    @Test
    void servicesThatShareTheStoreEachRelayOnlyTheirOwnMessages() throws Exception {
        Broker billingsBroker = new Broker();
        Messaging shop = deploy(broker);
        String fromShop = commitOrder(shop);
        Messaging billing = start(deploy(billingsBroker, "service=billing"));

        String fromBilling = commitOrder(billing);

        billingsBroker.awaitOnly(fromBilling);
        assertThat(shop.outbox().orElseThrow().inspect())
                .extracting(SourceStatus::backlog)
                .containsExactly(1L);
        start(shop);
        broker.awaitOnly(fromShop);
        billingsBroker.awaitOnly(fromBilling);
    }

    @ParameterizedTest
    @ValueSource(strings = {"atomic", "best-effort"})
    void withoutTopologyASendToAMissingQueueThrowsAtTheCallUntilTheQueueIsMade(String mode) throws Exception {
        Messaging shop = start(deploy(broker, "topology=none", "transactions=" + mode));
        broker.hasQueue = false;

        Jta.commit(() -> {
            assertThatThrownBy(() -> shop.queue().enqueue(new Order("refused")))
                    .isInstanceOf(DestinationNotFoundException.class)
                    .hasMessageContaining("queue 'order'");
            assertThatThrownBy(() -> shop.scheduler().schedule(new Order("refused"), Instant.now()))
                    .isInstanceOf(DestinationNotFoundException.class);
        });
        broker.hasQueue = true;
        broker.questions.set(0);

        broker.awaitOnly(commitOrder(shop), commitOrder(shop));
        assertThat(broker.questions).hasValue(1);
    }

    @Test
    void aBrokerThatDoesNotSayWhetherAQueueExistsKeepsNoTransactionFromCommitting() throws Exception {
        Messaging shop = start(deploy(broker, "topology=none"));
        broker.answering = new CompletableFuture<>();

        String[] ids = {commitOrder(shop), commitOrder(shop)};

        assertThat(broker.questions).hasValue(1);
        broker.answering.complete(true);
        broker.awaitOnly(ids);
    }

    private Messaging deploy(Broker transport, String... lines) {
        Map<String, String> settings = PlainContext.parse(
                "transport=broker", "service=shop", "store.datasource=pool", "sql.polling-interval=50ms");
        settings.putAll(PlainContext.parse(lines));
        JtaHost host = new JtaHost(Jta.context(settings, Node.resources(pool)));
        Messaging node = new Messaging(host, new MessagingSetup(), List.of(), List.of(transport));
        nodes.add(node);
        return node;
    }

    private static Messaging start(Messaging node) {
        node.start();
        await().atMost(Node.PATIENCE)
                .until(() -> node.connections().stream()
                        .allMatch(connection -> connection.connector().isConnected()));
        return node;
    }

    private static String commitOrder(Messaging node) throws Exception {
        List<String> ids = new ArrayList<>();
        Jta.commit(() -> ids.add(node.queue().enqueue(new Order("1"))));
        return ids.get(0);
    }

    private static final class Broker implements ITransportProvider, IMessageTransport {
        private final List<String> ids = new CopyOnWriteArrayList<>();
        final AtomicInteger questions = new AtomicInteger();
        volatile boolean hasQueue = true;
        volatile CompletableFuture<Boolean> answering = CompletableFuture.completedFuture(true);

        void awaitOnly(String... expected) {
            await().atMost(Node.PATIENCE).untilAsserted(() -> assertThat(ids).containsExactlyInAnyOrder(expected));
        }

        @Override
        public void send(Address destination, List<OutgoingMessage> messages) {
            if (messages.isEmpty()) {
                questions.incrementAndGet();
            }
            answering.join();
            if (!hasQueue) {
                throw new DestinationNotFoundException(destination);
            }
            messages.forEach(message -> ids.add(message.envelope().id()));
        }

        @Override
        public String name() {
            return "broker";
        }

        @Override
        public Set<String> settingKeys() {
            return Set.of();
        }

        @Override
        public IMessageTransport create(ITransportContext context) {
            return this;
        }

        @Override
        public void connect() {}

        @Override
        public boolean isDurable() {
            return false;
        }

        @Override
        public long maxMessageSize(Address destination) {
            return 1 << 20;
        }

        @Override
        public List<Delivery> complete(List<Delivery> deliveries) {
            return deliveries;
        }

        @Override
        public List<Delivery> abandon(List<Delivery> deliveries) {
            return deliveries;
        }

        @Override
        public void close() {}
    }
}

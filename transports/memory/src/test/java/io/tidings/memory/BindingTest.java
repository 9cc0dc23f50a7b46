package io.tidings.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidings.Address;
import io.tidings.ConfigurationException;
import io.tidings.DestinationDeclaration;
import io.tidings.IMessageHandler;
import io.tidings.IReceivedMessage;
import io.tidings.Incoming;
import io.tidings.MessageRoute;
import io.tidings.core.Messaging;
import io.tidings.core.dispatch.HandlerMethod;
import io.tidings.spi.ISupportsTransactions;
import java.io.IOException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Which sources {@link Incoming} methods listen to, and how transactional ones are settled. */
class BindingTest extends CoreFixture {
    sealed interface Shipment {}

    @MessageRoute(topic = "shipments")
    record Packed(String id) implements Shipment {}

    @MessageRoute(topic = "shipments")
    record Sent(String id) implements Shipment {}

    @MessageRoute(queue = "claims")
    record Lost(String id) implements Shipment {}

    interface Unrouted {}

    private static final Address.Topic SHIPMENTS = new Address.Topic("shipments");

    private final List<String> calls = new CopyOnWriteArrayList<>();
    private IMessageHandler<Object> behaviour = message -> {};

    interface Billing {
        @Incoming
        void order(Order order);
    }

    interface Elsewhere {
        interface Billing {
            @Incoming
            void order(Order order);
        }
    }

    interface ParcelTracker {
        @Incoming
        void any(Shipment shipment);

        @Incoming
        void packed(Packed packed);
    }

    interface Partial {
        @Incoming
        void packed(Packed packed);
    }

    interface Selective {
        @Incoming(ignoreOthers = true, subscription = "labels")
        void packed(Packed packed);
    }

    interface Vague {
        @Incoming
        void any(Unrouted message);
    }

    interface Disagreeing {
        @Incoming(queue = "work", maxConcurrency = 1)
        void order(Order order);

        @Incoming(queue = "work", maxConcurrency = 2)
        void lost(Lost lost);
    }

    @Test
    void eachBeanGetsEveryEventOnItsOwnSubscriptionAndItsMostSpecificMethodWins() {
        discover(ParcelTracker.class, Selective.class);
        Messaging node = node("service=shop");

        node.pubSub().publishBatch(List.of(new Packed("1"), new Sent("2")));
        node.queue().enqueue(new Lost("3"));

        eventually(() -> assertThat(backlog(node)).isZero());
        assertThat(calls)
                .containsExactlyInAnyOrder(
                        "ParcelTracker.packed Packed[id=1]",
                        "ParcelTracker.any Sent[id=2]",
                        "ParcelTracker.any Lost[id=3]",
                        "Selective.packed Packed[id=1]");
        assertThat(node.topology().declarations())
                .extracting(DestinationDeclaration::address)
                .containsExactlyInAnyOrder(
                        SHIPMENTS,
                        SHIPMENTS.subscription("shop.parcel-tracker"),
                        SHIPMENTS.subscription("labels"),
                        new Address.Queue("claims"));
    }

    @Test
    void aBeanThatHandlesPartOfItsTopicFailsTheDeploymentUnlessItIgnoresOthers() {
        setup.register(Shipment.class);
        discover(Partial.class);

        assertThatThrownBy(this::deploy).hasMessageContainingAll("Partial.packed", "Sent", "ignoreOthers");
        assertThat(deploy("consumer.partial.ignore-others=true").handlers()).hasSize(1);
    }

    @Test
    void handlersThatCouldNotWorkFailTheDeploymentByName() {
        assertRefused("both derive", Billing.class, Elsewhere.Billing.class);
        assertRefused("no route", Vague.class);
        assertRefused("maxConcurrency", Disagreeing.class);
    }

    @Test
    void sendsBeforeTheStartFindTheSubscriptionsBoundAndNoHandlerRuns() {
        discover(Billing.class);
        Messaging node = deploy();

        node.pubSub().publish(new Order("published"));
        node.queue().enqueue(new Order("enqueued"));

        assertThat(backlog(node)).isEqualTo(2);
        assertThat(threads).isEmpty();
        node.start();
        eventually(() -> assertThat(calls).hasSize(2));
    }

    @Test
    void aTransactionalHandlersSendsGoOnlyWithTheAttemptThatCompletes() {
        discover(true, Billing.class);
        Messaging node = deploy();
        behaviour = message -> {
            node.queue().enqueue(new Lost("attempt " + message.attempt()));
            switch (message.attempt()) {
                case 1 -> throw new IOException("checked");
                case 2 -> message.reject();
                default -> {}
            }
        };
        node.start();

        node.queue().enqueue(new Order("1"));

        assertThat(node.queue()
                        .receive(Lost.class, AT_ONCE.withWait(PATIENCE))
                        .orElseThrow()
                        .body())
                .isEqualTo(new Lost("attempt 3"));
        eventually(() -> assertThat(backlog(node)).isEqualTo(1));
    }

    @Test
    void aTransactionWhoseLeaseIsGoneRollsBackAndCostsNoAttempt() {
        transport.replace("complete", (real, arguments) -> {
            transport.restore("complete");
            return arguments[0];
        });
        discover(true, Billing.class);
        Messaging node = deploy();
        behaviour = message -> node.queue().enqueue(new Lost("run " + calls.size() + ", attempt " + message.attempt()));
        node.start();

        node.queue().enqueue(new Order("1"));

        assertThat(node.queue()
                        .receive(Lost.class, AT_ONCE.withWait(PATIENCE))
                        .orElseThrow()
                        .body())
                .isEqualTo(new Lost("run 2, attempt 1"));
    }

    @Test
    void aTransactionalHandlerOnABrokerWithNoStoreFailsTheDeploymentUnlessBestEffortIsChosen() {
        transport = new AlteredMemory(ISupportsTransactions.class);
        discover(true, Billing.class);
        assertThatThrownBy(this::deploy)
                .hasMessageContainingAll("Billing.order", "tidings.store.datasource", "best-effort");

        Messaging node = node("transactions=best-effort");
        node.queue().enqueue(new Order("1"));

        eventually(() -> assertThat(backlog(node)).isZero());
        assertThat(calls).hasSize(1);
    }

    private void assertRefused(String reason, Class<?>... beanTypes) {
        methods.clear();
        discover(beanTypes);
        assertThatThrownBy(this::deploy)
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll(beanTypes[0].getSimpleName(), reason);
    }

    private void discover(Class<?>... beanTypes) {
        Stream.of(beanTypes).forEach(bean -> discover(false, bean));
    }

    @SuppressWarnings("unchecked") // the behaviour takes any body
    private void discover(boolean transactional, Class<?> bean) {
        for (Method method : bean.getDeclaredMethods()) {
            String name = bean.getSimpleName() + "." + method.getName();
            methods.add(new HandlerMethod(
                    bean,
                    name,
                    method.getGenericParameterTypes()[0],
                    method.getAnnotation(Incoming.class),
                    transactional,
                    message -> {
                        calls.add(name + " " + message.body());
                        behaviour.handle((IReceivedMessage<Object>) message);
                        return null;
                    }));
        }
    }
}

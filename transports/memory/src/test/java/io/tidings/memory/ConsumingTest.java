package io.tidings.memory;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidings.AckMode;
import io.tidings.Address;
import io.tidings.ConsumerOptions;
import io.tidings.DestinationNotFoundException;
import io.tidings.IMessageConsumer;
import io.tidings.IMessageSubscription;
import io.tidings.IPubSub;
import io.tidings.IQueue;
import io.tidings.IReceivedMessage;
import io.tidings.LeaseLostException;
import io.tidings.MessageHeaders;
import io.tidings.PartitionKey;
import io.tidings.SourceStatus;
import io.tidings.conformance.Recording;
import io.tidings.core.Messaging;
import io.tidings.core.host.IMessageObserver;
import io.tidings.spi.Delivery;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class ConsumingTest extends CoreFixture {
    sealed interface Shipment {}

    record Packed(String id) implements Shipment {}

    record Lost(String id) implements Shipment {}

    interface Unrouted {}

    record Step(@PartitionKey String key) {}

    @Test
    void aPulledMessageIsHeldUntilItIsSettledAndCanBeSettledOnce() {
        Messaging node = node();
        String id = node.queue().enqueue(new Order("1"));
        IReceivedMessage<Order> first = node.queue().receive(Order.class).orElseThrow();
        assertThat(node.queue().receive(Order.class, AT_ONCE)).isEmpty();

        first.reject();

        IReceivedMessage<Order> second = node.queue().receive(Order.class).orElseThrow();
        assertThat(List.of(first, second))
                .extracting(message -> message.id() + "#" + message.attempt())
                .containsExactly(id + "#1", id + "#2");
        assertThatThrownBy(first::complete).isInstanceOf(IllegalStateException.class);
        second.complete();
        assertThatThrownBy(second::reject).isInstanceOf(IllegalStateException.class);
        assertThat(backlog(node)).isZero();
    }

    @Test
    void aRawReceiveTakesAnyTypeFromTheQueueOfItsRouteTypeOrTheDefaultQueue() {
        setup.mapQueue("shipments", Shipment.class).defaultQueue("all-work");
        IQueue queue = node().queue();
        queue.enqueueBatch(List.of(new Packed("1"), new Lost("2"), new Order("3")));

        assertThat(queue.receive(AT_ONCE.withRouteType(Shipment.class))
                        .orElseThrow()
                        .body())
                .asString(UTF_8)
                .isEqualTo("{\"id\":\"1\"}");
        assertThat(queue.receive(Shipment.class).orElseThrow().body()).isEqualTo(new Lost("2"));
        assertThat(queue.receive(AT_ONCE).orElseThrow().headers())
                .containsEntry(MessageHeaders.TYPE, Order.class.getName());
    }

    @Test
    void aReceiveEndsThoughMessagesOfOtherTypesKeepComing() {
        Messaging node = node("default-queue=all-work", "retry.unmatched-max-attempts=999999999");
        node.queue().enqueueBatch(orders(1_000));

        assertThat(inBackground(() ->
                        assertThat(node.queue().receive(Lost.class, AT_ONCE)).isEmpty()))
                .succeedsWithin(PATIENCE);

        assertThat(backlog(node)).isEqualTo(1_000);
    }

    @Test
    void aPulledMessageThatWasNeverSettledGoesBackAtShutdownAndItsHolderIsTold() {
        Messaging leaving = node();
        leaving.queue().enqueue(new Order("1"));
        IReceivedMessage<Order> forgotten = leaving.queue().receive(Order.class).orElseThrow();

        leaving.close();

        assertThatThrownBy(forgotten::complete).isInstanceOf(LeaseLostException.class);
        assertThat(node().queue().receive(Order.class).orElseThrow().attempt()).isEqualTo(1);
    }

    @Test
    void typesShareOneLoopWhereTheMostSpecificHandlerWinsAndTheRawOneTakesTheRest() {
        setup.defaultQueue("all-work");
        Messaging node = node();
        Recording<byte[]> rest = consume(node, byte[].class);
        Recording<Shipment> shipments = consume(node, Shipment.class);
        Recording<Packed> packed = consume(node, Packed.class);

        List<String> ids = node.queue().enqueueBatch(List.of(new Packed("1"), new Lost("2"), new Order("3")));

        awaitIds(packed, ids.get(0));
        awaitIds(shipments, ids.get(1));
        awaitIds(rest, ids.get(2));
        assertThat(node.admin().consumers()).hasSize(1);
    }

    @Test
    void consumersOfOneTypeTakeTurnsUntilOneCloses() {
        Messaging node = node();
        Recording<Order> leaving = new Recording<>();
        IMessageConsumer handle = node.queue().startConsumer(Order.class, leaving);
        Recording<Order> staying = consume(node, Order.class);

        node.queue().enqueueBatch(orders(10));
        eventually(() -> assertThat(status(node).completed()).isEqualTo(10));
        handle.close();
        node.queue().enqueueBatch(orders(4));

        eventually(() -> assertThat(staying.ids()).hasSize(9));
        assertThat(leaving.ids()).hasSize(5);
    }

    @Test
    void aSealedTypeIsConsumedFromEverySubtypesQueueAndAnUnroutedInterfaceIsRefused() {
        Messaging node = node();
        Recording<Shipment> handler = consume(node, Shipment.class);

        List<String> ids = node.queue().enqueueBatch(List.of(new Packed("1"), new Lost("2")));

        awaitIds(handler, ids.toArray(String[]::new));
        assertThatThrownBy(() -> consume(node, Unrouted.class)).hasMessageContainingAll("Unrouted", "no route");
    }

    @Test
    void aConsumerKeyIsIdempotentAndConflictsWithAnotherHandlerOrOtherOptionsUntilItCloses() {
        IQueue queue = node().queue();
        Recording<Order> handler = new Recording<>();
        ConsumerOptions keyed = CONSUME.withKey("picker");
        IMessageConsumer consumer = queue.startConsumer(Order.class, handler, keyed);

        assertThat(queue.startConsumer(Order.class, handler, CONSUME.withKey("picker")))
                .isSameAs(consumer);
        assertThatThrownBy(() -> queue.startConsumer(Order.class, new Recording<>(), keyed))
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("picker");
        assertThatThrownBy(() -> queue.startConsumer(Order.class, handler, keyed.withMaxAttempts(2)))
                .isInstanceOf(IllegalStateException.class);

        consumer.close();
        Recording<Order> next = new Recording<>();
        queue.startConsumer(Order.class, next, keyed);
        awaitIds(next, queue.enqueue(new Order("1")));
    }

    @Test
    void consumersOfOneSourceMustAgreeOnConcurrency() {
        Messaging node = node();
        consume(node, Order.class, CONSUME.withMaxConcurrency(2), message -> {});

        assertThatThrownBy(() -> consume(node, Order.class, CONSUME.withMaxConcurrency(3), message -> {}))
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("maxConcurrency");
    }

    @Test
    void aKeyedHandlerCannotJoinASourceThatIsConsumedWithoutOrder() {
        transport.replace("needsOrderedDestination", (real, arguments) -> true);
        Messaging node = node("default-queue=all-work");
        consume(node, Order.class);

        assertThatThrownBy(() -> consume(node, Step.class))
                .hasMessageContaining("tidings.destination.all-work.ordered");
    }

    @Test
    void runConsumerBlocksUntilItsThreadIsInterruptedOrTheApplicationStops() throws Exception {
        Messaging node = node();
        Recording<Order> handler = new Recording<>();
        ExecutorService callers = Executors.newCachedThreadPool();
        Callable<Boolean> run = () -> {
            node.queue().runConsumer(Order.class, handler);
            return true;
        };
        Future<Boolean> interrupted = callers.submit(run);
        awaitIds(handler, node.queue().enqueue(new Order("1")));

        assertThat(interrupted.cancel(true)).isTrue();
        eventually(() -> assertThat(node.admin().consumers()).isEmpty());

        Future<Boolean> stopped = callers.submit(run);
        eventually(() -> assertThat(node.admin().consumers()).hasSize(1));
        node.close();
        assertThat(stopped).succeedsWithin(PATIENCE);
        callers.shutdown();
    }

    @Test
    void aHandlerCanCloseItsOwnConsumer() {
        Messaging node = node();
        CompletableFuture<IMessageConsumer> handle = new CompletableFuture<>();
        handle.complete(node.queue()
                .startConsumer(Order.class, message -> handle.get().close(), CONSUME.withMaxConcurrency(1)));

        node.queue().enqueueBatch(orders(3));

        eventually(() -> assertThat(backlog(node)).isEqualTo(2));
        assertThat(node.admin().consumers()).isEmpty();
    }

    @Test
    void inManualModeAMessageStaysUntilAnotherThreadSettlesItAndAThrowStillRejects() {
        Messaging node = node();
        Recording<Order> handler = consume(
                node,
                Order.class,
                CONSUME.withAckMode(AckMode.MANUAL),
                message -> assertThat(message.attempt()).isEqualTo(2));
        node.queue().enqueue(new Order("1"));
        eventually(() -> assertThat(handler.attempts()).containsExactly(1, 2));
        assertThat(backlog(node)).isEqualTo(1);

        handler.messages().get(1).complete();

        assertThat(backlog(node)).isZero();
    }

    @Test
    void replicasOfAServiceCompeteAndOtherServicesGetTheirOwnCopy() {
        Recording<Order> billing = new Recording<>();
        Recording<Order> shipping = new Recording<>();
        IMessageSubscription subscription = node("service=billing").pubSub().subscribe(Order.class, billing);
        node("service=billing").pubSub().subscribe(Order.class, billing);
        setup.service("shipping");
        node().pubSub().subscribe(Order.class, shipping);
        Messaging publisher = node();

        String[] ids = publisher.pubSub().publishBatch(orders(50)).toArray(String[]::new);

        eventually(() -> assertThat(backlog(publisher)).isZero());
        awaitIds(billing, ids);
        awaitIds(shipping, ids);
        assertThat(subscription.source()).isEqualTo(new Address.Topic("order").subscription("billing"));
    }

    @Test
    void aTopicAndASubscriptionCanBeNamedForOneCall() {
        IPubSub pubSub = node().pubSub();
        Recording<Order> handler = new Recording<>();
        pubSub.subscribe(Order.class, handler, CONSUME.withSource("replay").withSubscription("billing-replay"));

        pubSub.publish(new Order("ordinary"));

        awaitIds(
                handler,
                pubSub.publishAsync(new Order("replayed"), SEND.withDestination("replay"))
                        .join());
        assertThat(handler.messages().get(0).source())
                .isEqualTo(new Address.Topic("replay").subscription("billing-replay"));
    }

    @Test
    void aDurableSubscriptionNeedsAServiceName() {
        transport.replace("isDurable", (real, arguments) -> true);

        assertThatThrownBy(() -> node().pubSub().subscribe(Order.class, new Recording<>()))
                .hasMessageContaining("tidings.service");
    }

    @Test
    void aSubscriberThatIgnoresOthersSkipsAndCountsThem() {
        AtomicInteger skipped = new AtomicInteger();
        observer = new IMessageObserver() {
            @Override
            public void skipped(Delivery delivery) {
                skipped.incrementAndGet();
            }
        };
        Messaging node = node("default-topic=all-events");
        Recording<Packed> handler = new Recording<>();
        node.pubSub().subscribe(Packed.class, handler, CONSUME.withIgnoreOthers(true));

        List<String> ids = node.pubSub().publishBatch(List.of(new Order("1"), new Packed("2")));

        eventually(() -> assertThat(backlog(node)).isZero());
        awaitIds(handler, ids.get(1));
        assertThat(skipped).hasValue(1);
        assertThatThrownBy(() -> consume(node, Order.class, CONSUME.withIgnoreOthers(true), message -> {}))
                .isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void aClosedSubscriptionCollectsAndIsReportedAsIdleAndALiveOneCannotBeDeleted() {
        MovableClock time = new MovableClock();
        clock = time;
        Messaging node = node();
        IMessageSubscription renamed =
                node.pubSub().subscribe(Order.class, new Recording<>(), CONSUME.withSubscription("old"));
        IMessageSubscription live =
                node.pubSub().subscribe(Order.class, new Recording<>(), CONSUME.withSubscription("new"));
        renamed.close();
        node.pubSub().publish(new Order("1"));

        time.advance(Duration.ofDays(2));

        Duration idle = Duration.ofDays(2);
        assertThat(node.admin().idleSubscriptions(Duration.ofDays(1)))
                .containsExactly(new SourceStatus(renamed.source(), 1, idle, 0, idle));
        assertThat(node.admin().idleSubscriptions(Duration.ofDays(3))).isEmpty();
        assertThatThrownBy(() -> node.admin().deleteSubscription(live.source()))
                .isInstanceOf(IllegalStateException.class);
        assertThatThrownBy(() -> node.admin().moveBacklog(renamed.source(), new Address.Queue("misspelt")))
                .isInstanceOf(DestinationNotFoundException.class);
    }

    @Test
    void aDisabledConsumerStartsPaused() {
        Messaging node = node("consumer.order.enabled=false");
        Recording<Order> handler = consume(node, Order.class);
        node.queue().enqueue(new Order("pulled"));

        node.queue().receive(Order.class).orElseThrow().complete();
        node.admin().resume(ORDERS);

        awaitIds(handler, node.queue().enqueue(new Order("handled")));
    }
}

package io.tidings.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidings.AckMode;
import io.tidings.ConsumerOptions;
import io.tidings.ConsumerStatus;
import io.tidings.DestinationDeclaration;
import io.tidings.DestinationNotFoundException;
import io.tidings.IMessageSubscription;
import io.tidings.IPubSub;
import io.tidings.IQueue;
import io.tidings.RequestReplyException;
import io.tidings.core.Messaging;
import io.tidings.spi.ISupportsLockRenewal;
import io.tidings.spi.ISupportsProvisioning;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Consumers that start, stall, pause and stop. */
final class ConsumerChecks extends NodeChecks {
    ConsumerChecks(Broker broker) {
        super(broker);
    }

    @Check
    void twoNodesShareAQueueAndANodeThatLeavesLosesNothingAndSpendsNoAttempt() {
        Recording<Order> handler = new Recording<>();
        Messaging leaving = node();
        Messaging staying = node();
        leaving.queue().startConsumer(Order.class, handler);
        List<CompletableFuture<String>> sent = IntStream.range(0, 500)
                .mapToObj(i -> staying.queue().enqueueAsync(new Order("o" + i)))
                .toList();
        eventually(() -> assertThat(handler.ids()).isNotEmpty());
        staying.queue().startConsumer(Order.class, handler);

        leaving.close();

        Set<String> ids = sent.stream().map(CompletableFuture::join).collect(Collectors.toSet());
        eventually(() -> assertThat(Set.copyOf(handler.ids())).hasSameSizeAs(ids));
        assertThat(handler.ids()).hasSameElementsAs(ids);
        assertThat(handler.attempts()).containsOnly(1);
    }

    @Check
    void messagesThatHangThrowAnErrorOrStayUnsettledHoldUpNothingAndAreNotSkipped() {
        Messaging node = node("stuck-after=300ms", "shutdown-timeout=0", "retry.max-attempts=100000");
        Recording<Order> handler = new Recording<>(message -> {
            switch (message.body().id()) {
                case "hangs" -> hang();
                case "error" -> throw new StackOverflowError();
                case "unsettled" -> {}
                default -> message.complete();
            }
        });
        node.queue()
                .startConsumer(
                        Order.class,
                        handler,
                        ConsumerOptions.defaults().withKey("picker").withAckMode(AckMode.MANUAL));
        List<String> stuck =
                new ArrayList<>(node.queue().enqueueBatch(List.of(new Order("hangs"), new Order("error"))));
        stuck.addAll(node.queue().enqueueBatch(Collections.nCopies(60, new Order("unsettled"))));
        eventually(() -> assertThat(handler.ids()).containsAll(stuck));

        node.queue().enqueueBatch(Collections.nCopies(20, new Order("plain")));

        eventually(() -> assertThat(status(node).completed()).isEqualTo(20));
        eventually(() -> assertThat(status(node).state()).isEqualTo(ConsumerStatus.State.STUCK));
        assertThat(status(node).handlers()).containsExactly("picker");
        node.close();
        Recording<Order> successor = new Recording<>();
        node().queue().startConsumer(Order.class, successor);
        eventually(() -> assertThat(successor.ids()).containsAll(stuck));
    }

    @Check(ISupportsLockRenewal.class)
    void aHandlerThatOutlastsItsLeaseKeepsItsMessage() {
        Messaging node = node(broker.shortLeases());
        ISupportsLockRenewal leases =
                (ISupportsLockRenewal) node.connections().get(0).transport();
        Recording<Order> handler = new Recording<>(
                message -> Thread.sleep(leases.lockDuration(work).toMillis() * 3 / 2));
        node.queue().startConsumer(Order.class, handler);

        String id = node.queue().enqueue(new Order("slow"));

        eventually(() -> assertThat(status(node).completed()).isEqualTo(1));
        assertThat(handler.ids()).containsExactly(id);
    }

    @Check
    void aPausedNodeLeavesMessagesToOthersUntilItResumes() {
        Recording<Order> handler = new Recording<>();
        Messaging node = node();
        node.queue().startConsumer(Order.class, handler);
        String before = node.queue().enqueue(new Order("before"));
        eventually(() -> assertThat(status(node).completed()).isEqualTo(1));

        node.admin().pause(work);

        assertThat(status(node).state()).isEqualTo(ConsumerStatus.State.PAUSED);
        try (Tap other = tap(declare(work), there)) {
            other.expectOnly(node.queue().enqueue(new Order("for another")));
        }
        String waiting = node.queue().enqueue(new Order("waiting"));
        node.admin().resume(work);
        awaitIds(handler, before, waiting);
    }

    @Check
    void aConsumerWhoseQueueIsDeletedDeclaresItAgainAndGoesOn() {
        Recording<Order> handler = new Recording<>();
        Messaging node = node();
        node.queue().startConsumer(Order.class, handler);
        awaitIds(handler, node.queue().enqueue(new Order("before")));
        eventually(() -> assertThat(status(node).completed()).isEqualTo(1));

        here.as(ISupportsProvisioning.class).delete(work);

        eventually(
                () -> assertThat(here.validate(DestinationDeclaration.of(work))).isEmpty());
        String after = node.queue().enqueue(new Order("after"));
        eventually(() -> assertThat(handler.ids()).contains(after));
    }

    @Check
    void withNoTopologyASendToAMissingQueueThrowsAndNamesIt() {
        Messaging node = node("topology=none");

        assertThatThrownBy(() -> node.queue().enqueue(new Order("1")))
                .isInstanceOf(DestinationNotFoundException.class)
                .hasMessageContaining(work.name());
        assertThat(here.validate(declare(work))).isNotEmpty();
    }

    @Check
    void aRequestGetsItsAnswerOrItsHandlersFailureFromAnotherNode() {
        node().queue()
                .startConsumer(
                        Order.class,
                        message -> message.reply(new Order(
                                "re: " + Integer.parseInt(message.body().id()))));
        IQueue client = node().queue();

        assertThat(client.request(new Order("7"), Order.class, timeout)).isEqualTo(new Order("re: 7"));
        assertThatThrownBy(() -> client.request(new Order("seven"), Order.class, timeout))
                .isInstanceOf(RequestReplyException.class)
                .hasMessageContaining("NumberFormatException");
    }

    @Check
    void everyReplicaGetsEachEventOnATemporarySubscriptionThatGoesWhenItCloses() {
        ConsumerOptions temporary = ConsumerOptions.defaults().withTemporary(true);
        Recording<Order> first = new Recording<>();
        Recording<Order> second = new Recording<>();
        IMessageSubscription leaving = node().pubSub().subscribe(Order.class, first, temporary);
        IPubSub staying = node().pubSub();
        staying.subscribe(Order.class, second, temporary);

        String id = staying.publish(new Order("invalidate"));

        awaitIds(first, id);
        awaitIds(second, id);
        leaving.close();
        eventually(() -> assertThat(here.validate(declare(leaving.source()))).isNotEmpty());
    }

    @Check
    void theBacklogOfARenamedSubscriberIsMovedAndItsSubscriptionDeleted() {
        Messaging node = node();
        Recording<Order> handler = new Recording<>();
        IMessageSubscription old = node.pubSub().subscribe(Order.class, handler, subscriber("old"));
        old.close();
        List<String> stranded = node.pubSub().publishBatch(List.of(new Order("1"), new Order("2")));
        IMessageSubscription renamed = node.pubSub().subscribe(Order.class, handler, subscriber("new"));

        assertThat(node.admin().moveBacklog(old.source(), renamed.source())).isEqualTo(2);

        awaitIds(handler, stranded.toArray(String[]::new));
        assertEmpty(declare(old.source()));
        node.admin().deleteSubscription(old.source());
        assertThat(here.validate(declare(old.source()))).isNotEmpty();
    }
}

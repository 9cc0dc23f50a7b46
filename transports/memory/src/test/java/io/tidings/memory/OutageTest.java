package io.tidings.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidings.Address;
import io.tidings.ConsumerStatus;
import io.tidings.IQueue;
import io.tidings.MessagingException;
import io.tidings.TransportUnavailableException;
import io.tidings.conformance.Recording;
import io.tidings.core.Messaging;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class OutageTest extends CoreFixture {
    private final AtomicInteger refusals = new AtomicInteger();

    @Test
    void aBrokerThatIsDownFailsNoStartAndASendWaitsForItToComeUp() {
        refuse("connect");
        Messaging node = node();
        CompletableFuture<Void> sending = inBackground(() -> node.queue().enqueue(new Order("1")));
        eventually(() -> assertThat(refusals).hasValueGreaterThan(3));
        assertThat(sending).isNotDone();

        transport.restore("connect");

        sending.join();
        assertThat(backlog(node)).isEqualTo(1);
    }

    @Test
    void aSendThrowsOnceItsWaitIsOverAndGivesTheCause() {
        refuse("connect");
        IQueue queue = node("connect-wait-timeout=200ms").queue();

        assertThatThrownBy(() -> queue.enqueue(new Order("1")))
                .isInstanceOf(TransportUnavailableException.class)
                .hasMessageContaining("connection refused");
        assertThatThrownBy(queue.enqueueAsync(new Order("2"))::join)
                .hasCauseInstanceOf(TransportUnavailableException.class);
    }

    @Test
    void aSendEndsAlsoWhenConnectingWorksAndSendingDoesNot() {
        refuse("send");
        IQueue queue = node("connect-wait-timeout=200ms").queue();

        assertThatThrownBy(() ->
                        inBackground(() -> queue.enqueue(new Order("1"))).get(PATIENCE.toSeconds(), TimeUnit.SECONDS))
                .hasCauseInstanceOf(TransportUnavailableException.class);
    }

    @Test
    void connectingStopsAfterTheConfiguredNumberOfAttempts() {
        refuse("connect");
        Messaging node = node("reconnect.max-attempts=3");

        eventually(() ->
                assertThat(node.connections().get(0).connector().problem()).contains("reconnect.max-attempts"));

        assertThat(refusals).hasValue(3);
        assertThatThrownBy(() -> node.queue().enqueue(new Order("1")))
                .isInstanceOf(TransportUnavailableException.class);
    }

    @Test
    void aSendThatMayHaveBeenStoredIsNotRepeated() {
        transport.replace("send", (real, arguments) -> {
            real.send((Address) arguments[0], AlteredMemory.list(arguments[1]));
            throw new MessagingException("no confirmation");
        });
        Messaging node = node();

        assertThatThrownBy(() -> node.queue().enqueue(new Order("1"))).hasMessageContaining("no confirmation");

        assertThat(backlog(node)).isEqualTo(1);
    }

    @Test
    void aConsumerReportsAnOutageAndSettlesItsMessageOnceItIsOver() {
        Messaging node = node();
        Recording<Order> handler = consume(node, Order.class);
        refuse("connect");
        refuse("complete");
        String id = node.queue().enqueue(new Order("1"));
        eventually(() -> assertThat(status(node).state()).isEqualTo(ConsumerStatus.State.FAILING));
        assertThat(status(node).problem()).contains("connection refused");

        transport.restore("complete");
        transport.restore("connect");

        eventually(() -> assertThat(backlog(node)).isZero());
        assertThat(handler.ids()).containsExactly(id);
        assertThat(status(node).state()).isEqualTo(ConsumerStatus.State.RUNNING);
    }

    @Test
    void aBrokerThatHangsDelaysTheShutdownOnceAndNotForEachSource() {
        CountDownLatch settling = new CountDownLatch(20);
        transport.replace("complete", (real, arguments) -> {
            settling.countDown();
            new CountDownLatch(1).await();
            return List.of();
        });
        Messaging node = node("shutdown-timeout=0");
        for (int i = 0; i < 20; i++) {
            consume(node, Order.class, CONSUME.withSource("q" + i), message -> {});
            node.queue().enqueue(new Order("1"), SEND.withDestination("q" + i));
        }
        eventually(() -> assertThat(settling.getCount()).isZero());

        assertThat(inBackground(node::close)).succeedsWithin(PATIENCE);
    }

    @Test
    void afterShutdownEveryCallIsRefusedAndStartsNoThread() {
        Messaging node = node();
        node.close();

        assertThatThrownBy(() -> node.queue().enqueue(new Order("1"))).isInstanceOf(MessagingException.class);
        assertThatThrownBy(() -> node.queue().enqueueAsync(new Order("1")).join())
                .hasCauseInstanceOf(MessagingException.class);
        assertThatThrownBy(() -> node.queue().receive(Order.class)).isInstanceOf(MessagingException.class);
        assertThatThrownBy(() -> consume(node, Order.class)).isInstanceOf(IllegalStateException.class);
        eventually(() -> assertThat(threads).noneMatch(Thread::isAlive));
    }

    private void refuse(String method) {
        transport.replace(method, (real, arguments) -> {
            refusals.incrementAndGet();
            throw new TransportUnavailableException("connection refused");
        });
    }
}

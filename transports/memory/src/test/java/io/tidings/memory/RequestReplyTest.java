package io.tidings.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidings.IQueue;
import io.tidings.RequestReplyException;
import io.tidings.SourceStatus;
import io.tidings.TransportUnavailableException;
import io.tidings.conformance.Recording;
import io.tidings.core.Messaging;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RequestReplyTest extends CoreFixture {
    @Test
    void concurrentRequestsFromTwoReplicasEachGetTheirOwnAnswer() {
        consume(
                node(),
                Order.class,
                CONSUME,
                message -> message.reply(message.body().id()));
        List<IQueue> replicas =
                List.of(node("service=shop").queue(), node("service=shop").queue());

        IntStream.range(0, 20)
                .mapToObj(i ->
                        inBackground(() -> assertThat(replicas.get(i % 2).request(new Order("o" + i), String.class))
                                .isEqualTo("o" + i)))
                .toList()
                .forEach(CompletableFuture::join);
    }

    @Test
    void aRequestThatNobodyTakesTimesOutAndIsNotHandledLater() {
        Messaging node = node();

        assertThatThrownBy(() -> node.queue().request(new Order("1"), String.class, Duration.ofMillis(500)))
                .isInstanceOf(RequestReplyException.class)
                .hasMessageContainingAll("no answer", "queue 'order'");

        Recording<Order> late = consume(node, Order.class);
        awaitIds(late, node.queue().enqueue(new Order("marker")));
    }

    @Test
    void aHandlerThatGivesNoAnswerOrOneOfAnotherTypeFailsTheRequestAtOnce() {
        Messaging node = node();
        consume(node, Order.class, CONSUME, message -> {
            if (message.body().id().equals("wrong")) {
                message.reply("text");
            }
        });

        assertThatThrownBy(() -> node.queue().request(new Order("silent"), int.class))
                .isInstanceOf(RequestReplyException.class)
                .hasMessageContaining("returned no answer");
        assertThatThrownBy(() -> node.queue().request(new Order("wrong"), int.class))
                .isInstanceOf(RequestReplyException.class)
                .hasMessageContaining("cannot be read");
    }

    @Test
    void aRequestInsideATransactionGoesOutsideIt() {
        Messaging node = node();
        consume(node, Order.class, CONSUME, message -> message.reply(42));

        transactions
                .begin(() -> assertThat(node.queue().request(new Order("1"), int.class))
                        .isEqualTo(42))
                .rollBack();
    }

    @Test
    void aTransportThatIsDownFailsTheRequestWithinItsTimeout() {
        transport.replace("connect", (real, arguments) -> {
            throw new TransportUnavailableException("connection refused");
        });
        IQueue queue = node("connect-wait-timeout=1h").queue();

        assertThatThrownBy(() -> queue.request(new Order("1"), String.class, Duration.ofMillis(200)))
                .isInstanceOf(RequestReplyException.class)
                .hasMessageContaining("not connected");
    }

    @Test
    void shutdownEndsAWaitingRequestAndLeavesNoSubscriptionBehind() {
        Messaging node = node();
        CompletableFuture<Void> waiting =
                inBackground(() -> node.queue().request(new Order("1"), String.class, Duration.ofHours(1)));
        eventually(() -> assertThat(backlog(node)).isEqualTo(1));

        node.close();

        assertThatThrownBy(waiting::join).hasCauseInstanceOf(RequestReplyException.class);
        assertThatThrownBy(() -> node.queue().request(new Order("2"), String.class))
                .isInstanceOf(RequestReplyException.class);
        assertThat(node().admin().sources()).extracting(SourceStatus::source).containsExactly(ORDERS);
    }
}

package io.tidings.memory;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import io.tidings.Address;
import io.tidings.IQueue;
import io.tidings.IReceivedMessage;
import io.tidings.InvalidMessageException;
import io.tidings.Limits;
import io.tidings.MessageHeaders;
import io.tidings.PartitionKey;
import io.tidings.SendOptions;
import io.tidings.TransportUnavailableException;
import io.tidings.conformance.Recording;
import io.tidings.core.Messaging;
import io.tidings.core.host.IMessageObserver;
import io.tidings.spi.IMessageSerializer;
import io.tidings.spi.ISupportsTransactions;
import java.lang.reflect.Type;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SendingTest extends CoreFixture {
    record Blob(String content) {}

    record Unwritable(Object anything) {}

    record Step(@PartitionKey String key) {}

    @Test
    void optionsArriveAsHeaders() {
        Messaging node = node();

        String id = node.queue()
                .enqueue(
                        new Order("1"),
                        SEND.withCorrelationId("c")
                                .withPartitionKey("k")
                                .withPriority(7)
                                .withHeader("tenant", "größe"));

        assertThat(node.queue().receive(Order.class).orElseThrow().headers())
                .contains(
                        entry(MessageHeaders.ID, id),
                        entry(MessageHeaders.TYPE, Order.class.getName()),
                        entry(MessageHeaders.CORRELATION_ID, "c"),
                        entry(MessageHeaders.PARTITION_KEY, "k"),
                        entry(MessageHeaders.PRIORITY, "7"),
                        entry("tenant", "größe"));
    }

    @Test
    void oneInvalidMessageKeepsItsWholeBatchFromBeingStored() {
        Messaging node = node("max-message-size=1KiB");

        for (Object invalid : List.of(
                new Blob("x".repeat(1_024)),
                new Unwritable(Thread.currentThread()),
                List.of(new Order("1")),
                new Step("k".repeat(201)))) {
            assertThatThrownBy(() -> node.queue().enqueueBatch(List.of(new Order("1"), invalid)))
                    .isInstanceOf(InvalidMessageException.class);
            assertThatThrownBy(() -> node.queue().enqueueAsync(invalid)).isInstanceOf(InvalidMessageException.class);
        }

        assertThat(backlog(node)).isZero();
    }

    @Test
    void aBatchPastItsLimitOrWithOneDeduplicationIdIsRefusedAndAnEmptyOneIsNot() {
        IQueue queue = node().queue();

        assertThatThrownBy(() -> queue.enqueueBatch(Collections.nCopies(Limits.MAX_BATCH_SIZE + 1, new Order("1"))))
                .hasMessageContaining("100000");
        assertThatThrownBy(() -> queue.enqueueBatch(orders(2), SEND.withDeduplicationId("d")))
                .hasMessageContaining("deduplication");
        assertThat(queue.enqueueBatch(List.of())).isEmpty();
    }

    @Test
    void whatAHandlerSendsOrRequestsInheritsItsCorrelationIdUnlessItSetsOne() {
        Messaging node = node();
        Recording<Blob> followUps = consume(node, Blob.class, CONSUME, message -> message.reply("done"));
        consume(node, Order.class, CONSUME.withMaxConcurrency(1), message -> {
            if (message.body().id().equals("correlated")) {
                node.queue().enqueue(new Blob("plain"));
                node.queue().enqueueAsync(new Blob("async")).join();
                node.queue().request(new Blob("request"), String.class);
                node.queue().enqueue(new Blob("own"), SEND.withCorrelationId("own"));
            } else {
                node.queue().enqueue(new Blob("next"));
            }
        });

        node.queue().enqueue(new Order("correlated"), SEND.withCorrelationId("c"));
        node.queue().enqueue(new Order("uncorrelated"));

        eventually(() -> assertThat(followUps.messages())
                .extracting(message ->
                        message.body().content() + "=" + message.headers().get(MessageHeaders.CORRELATION_ID))
                .containsExactlyInAnyOrder("plain=c", "async=c", "request=c", "own=own", "next=null"));
    }

    @Test
    void asynchronousSendsKeepTheirOrderAndAreFlushedAtShutdown() {
        Messaging sender = node();
        List<CompletableFuture<String>> sent =
                orders(2_000).stream().map(sender.queue()::enqueueAsync).toList();

        sender.close();

        Recording<Order> handler = consume(node(), Order.class, CONSUME.withMaxConcurrency(1), message -> {});
        assertThat(sent).allMatch(CompletableFuture::isDone);
        eventually(() -> assertThat(handler.ids())
                .isEqualTo(sent.stream().map(CompletableFuture::join).toList()));
    }

    @Test
    void asynchronousSendsToAStalledTransportAreBoundedInBytes() {
        CountDownLatch stalled = new CountDownLatch(1);
        transport.replace("send", (real, arguments) -> stalled.await(1, TimeUnit.HOURS));
        IQueue queue = node("connect-wait-timeout=100ms").queue();
        byte[] megabyte = new byte[1 << 20];

        List<CompletableFuture<String>> sent = Stream.generate(
                        () -> queue.enqueueAsync(megabyte, SEND.withDestination("q")))
                .limit(34)
                .toList();

        assertThat(sent.subList(0, 30)).noneMatch(CompletableFuture::isDone);
        assertThatThrownBy(sent.get(33)::join).hasCauseInstanceOf(TransportUnavailableException.class);
        stalled.countDown();
        assertThat(sent.get(29)).succeedsWithin(PATIENCE);
    }

    @Test
    void aPublishThatNobodySubscribesToIsCountedAndFillsNothing() {
        List<String> discarded = new CopyOnWriteArrayList<>();
        observer = new IMessageObserver() {
            @Override
            public void discarded(Address.Topic topic, int count) {
                discarded.add(topic.name() + "=" + count);
            }
        };
        Messaging node = node("service=billing", "default-topic=events");

        node.pubSub().publishBatch(orders(2));

        assertThat(discarded).containsExactly("events=2");
        assertThat(node.admin().sources()).isEmpty();
    }

    @Test
    void timeToLiveCountsFromWhenAMessageFallsDue() {
        MovableClock time = new MovableClock();
        clock = time;
        IQueue queue = node().queue();
        SendOptions brief = SEND.withTimeToLive(Duration.ofMinutes(1));
        queue.enqueue(new Order("expired"), brief);
        queue.enqueue(new Order("delayed"), brief.withDelay(Duration.ofHours(1)));
        node().scheduler().schedule(new Order("scheduled"), time.instant().plus(Duration.ofHours(1)), brief);

        time.advance(Duration.ofHours(1).plusSeconds(59));

        assertThat(Stream.generate(() -> queue.receive(Order.class, AT_ONCE))
                        .limit(3)
                        .flatMap(Optional::stream))
                .extracting(message -> message.body().id())
                .containsExactly("delayed", "scheduled");
        assertThat(awaitDeadLetter(node()).reason()).isEqualTo("expired");
    }

    @Test
    void aScheduledMessageIsPublishedIfItsTypeIsRoutedOnlyToATopicAndAPastInstantMeansNow() {
        setup.mapTopic("events", Order.class);
        Messaging node = node();
        Recording<Order> handler = new Recording<>();
        node.pubSub().subscribe(Order.class, handler);

        String token = node.scheduler().schedule(new Order("1"), Instant.MIN);

        eventually(() -> assertThat(handler.bodies()).containsExactly(new Order("1")));
        assertThat(node.scheduler().cancel(token)).isFalse();
        assertThatThrownBy(() -> node.scheduler().cancel("nonsense")).isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> node.scheduler().schedule(new Order("2"), Instant.MAX))
                .hasMessageContaining("100 years");
    }

    @Test
    void aDelayBeyondTheTransportsLimitWithNoStoreThrowsAndNamesTheStore() {
        transport.replace("maxDeliveryDelay", (real, arguments) -> Duration.ofMinutes(15));
        Messaging node = node();

        assertThatThrownBy(() -> node.queue().enqueue(new Order("1"), SEND.withDelay(Duration.ofMinutes(16))))
                .isInstanceOf(UnsupportedOperationException.class)
                .hasMessageContaining("tidings.store.datasource");
        assertThat(backlog(node)).isZero();
    }

    @Test
    void aKeyInTheOptionsAloneNeedsAnOrderedDestinationWhereTheTransportDoes() {
        transport.replace("needsOrderedDestination", (real, arguments) -> true);

        assertThatThrownBy(() -> node().queue().enqueue(new Order("1"), SEND.withPartitionKey("k")))
                .hasMessageContaining("tidings.destination.order.ordered");

        Messaging node = node("destination.order.ordered=true");
        node.queue().enqueue(new Order("1"), SEND.withPartitionKey("k"));
        node.queue().enqueue(new Step("k"));
        assertThat(backlog(node)).isEqualTo(2);
    }

    @Test
    void everyKindOfSendFollowsItsTransactionUnlessItOptsOut() {
        Messaging node = node();
        Runnable sends = () -> {
            node.queue().enqueue(new Order("plain"));
            node.queue().enqueueAsync(new Order("async")).join();
            node.queue().enqueueBatch(orders(2));
            node.scheduler().schedule(new Order("scheduled"), Instant.now());
            node.queue().enqueue(new Order("outside"), SEND.withOutsideTransaction(true));
        };

        transactions.begin(sends).rollBack();
        PlainTransaction open = transactions.begin(sends);
        assertThat(backlog(node)).isEqualTo(2);

        open.commit();
        assertThat(backlog(node)).isEqualTo(7);
    }

    @Test
    void aBrokerWithNoStoreRefusesASendInATransactionUnlessBestEffortIsChosen() {
        transport = new AlteredMemory(ISupportsTransactions.class);
        IQueue atomic = node().queue();
        assertThatThrownBy(() -> transactions.begin(() -> atomic.enqueue(new Order("1"))))
                .hasMessageContainingAll("tidings.store.datasource", "withOutsideTransaction", "best-effort");

        Messaging node = node("transactions=Best-Effort");
        transactions.begin(() -> node.queue().enqueue(new Order("rolled back"))).rollBack();
        transactions.begin(() -> node.queue().enqueue(new Order("committed"))).commit();

        assertThat(backlog(node)).isEqualTo(1);
    }

    @Test
    void aSerializerBeanReplacesJson() {
        beans.put("serializer", new IMessageSerializer() {
            @Override
            public String contentType() {
                return "text/plain";
            }

            @Override
            public byte[] serialize(Object message) {
                return ((Order) message).id().getBytes(UTF_8);
            }

            @Override
            public Object deserialize(byte[] body, Type type) {
                return new Order(new String(body, UTF_8) + " read");
            }
        });
        IQueue queue = node().queue();

        queue.enqueue(new Order("text"));

        IReceivedMessage<Order> message = queue.receive(Order.class).orElseThrow();
        assertThat(message.body()).isEqualTo(new Order("text read"));
        assertThat(message.headers()).containsEntry(MessageHeaders.CONTENT_TYPE, "text/plain");
    }
}

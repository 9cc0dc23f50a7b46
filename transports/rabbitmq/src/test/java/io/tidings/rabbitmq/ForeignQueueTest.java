package io.tidings.rabbitmq;

import static io.tidings.rabbitmq.Clients.await;
import static io.tidings.rabbitmq.Clients.message;
import static io.tidings.rabbitmq.Clients.newQueue;
import static io.tidings.rabbitmq.Clients.next;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.GetResponse;
import io.tidings.Address;
import io.tidings.ConfigurationException;
import io.tidings.DeadLetter;
import io.tidings.DeadLetterQuery;
import io.tidings.DestinationDeclaration;
import io.tidings.DestinationNotFoundException;
import io.tidings.MessageHeaders;
import io.tidings.SendOptions;
import io.tidings.conformance.Recording;
import io.tidings.core.Messaging;
import io.tidings.rabbitmq.Clients.Order;
import io.tidings.spi.Envelope;
import io.tidings.spi.IMessageReceiver;
import io.tidings.spi.OutgoingMessage;
import io.tidings.spi.Parking;
import io.tidings.testing.services.RabbitMq;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Queues that someone else has made, and messages that another client sends or reads. */
@Timeout(300)
class ForeignQueueTest {
    @RegisterExtension
    final Clients clients = new Clients();

    private final String uri = RabbitMq.shared().uri();
    private final Address.Queue queue = newQueue();
    private final DestinationDeclaration declared = DestinationDeclaration.of(queue);
    private final DeadLetterQuery parked = DeadLetterQuery.all().withSource(queue);
    private Channel foreign;

    @BeforeEach
    void connect() throws Exception {
        foreign = clients.nativeChannel(uri);
    }

    @Test
    void thirtyAttemptsHoldOnAQueueThatDropsAMessageAfterFiveDeliveries() throws IOException {
        declareQuorum(queue.name(), Map.of("x-delivery-limit", 5));
        Messaging node = clients.node(uri, queue, "retry.max-attempts=30");
        Recording<Order> handler = Recording.failing();
        node.queue().startConsumer(Order.class, handler);

        node.queue().enqueue(new Order("1"));

        await().until(() -> node.deadLetters().count(parked) == 1);
        assertThat(handler.attempts())
                .isEqualTo(IntStream.rangeClosed(1, 30).boxed().toList());
    }

    @Test
    void crashesAreCountedPastTheLimitOfSuchAQueue() throws IOException {
        declareQuorum(queue.name(), Map.of("x-delivery-limit", 5));
        RabbitMqTransport transport = clients.transport(uri);
        transport.send(queue, List.of(message("poison")));

        for (int count = 1; count <= 12; count++) {
            try (IMessageReceiver receiver = transport.openReceiver(declared)) {
                assertThat(next(receiver, "poison").count()).isEqualTo(count);
            }
        }
    }

    @Test
    void browsingOftenDoesNotWearOutTheLettersOfAQueueWithTheDefaultLimit() throws IOException {
        declareQuorum(Names.deadLetters(queue), Map.of("x-delivery-limit", 20));
        RabbitMqTransport transport = ensured();
        park(transport, 3);
        List<DeadLetter> first = transport.listDeadLetters(parked, Set.of());

        for (int scan = 0; scan < 25; scan++) {
            assertThat(transport.listDeadLetters(parked, Set.of())).hasSize(3).isEqualTo(first);
        }
        assertThat(transport.countDeadLetters(parked, Set.of())).isEqualTo(3);
    }

    @Test
    void operatorsWhoBrowseAtOnceEachSeeEveryLetter() {
        park(ensured(), 450);

        List<CompletableFuture<Integer>> seen = Stream.generate(() -> clients.transport(uri)).limit(3).toList().stream()
                .map(operator -> CompletableFuture.supplyAsync(
                        () -> operator.listDeadLetters(parked.withPage(0, 1000), Set.of())
                                .size(),
                        task -> new Thread(task).start()))
                .toList();

        assertThat(seen).map(CompletableFuture::join).containsOnly(450);
    }

    @Test
    void aPageFarIntoTheDeadLettersIsWholeAndInOrder() {
        RabbitMqTransport transport = ensured();
        park(transport, 1_010);

        List<DeadLetter> page = transport.listDeadLetters(parked.withPage(1_005, 3), Set.of());

        assertThat(page)
                .extracting(letter -> new String(letter.body(), UTF_8))
                .containsExactly("m1005", "m1006", "m1007");
    }

    @Test
    void whatTheBrokerItselfGivesUpOnBecomesADeadLetterThatCanBeReplayed() throws Exception {
        RabbitMqTransport transport = ensured();
        transport.send(queue, List.of(message("rejected")));
        foreign.basicReject(get().getEnvelope().getDeliveryTag(), false);
        await().until(() -> transport.countDeadLetters(parked, Set.of()) == 1);

        List<DeadLetter> letters = transport.listDeadLetters(parked, Set.of());

        assertThat(letters).extracting(DeadLetter::reason).containsExactly("broker: rejected");
        assertThat(transport.replayDeadLetters(letters)).isEqualTo(1);
        next(transport.openReceiver(declared), "rejected");
    }

    @Test
    void aPriorityIsRefusedWhereTheQueueWouldIgnoreIt() throws IOException {
        declareQuorum(queue.name(), Map.of());
        Messaging node = clients.node(uri, queue, "rabbitmq.queue-type." + queue.name() + "=classic");

        assertThatThrownBy(() -> node.queue()
                        .enqueue(new Order("1"), SendOptions.defaults().withPriority(9)))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll(queue.name(), "priority");
        assertThat(foreign.messageCount(queue.name())).isZero();
    }

    @Test
    void aRetryComesBackToAQueueThatNobodyBoundToTheDelayQueues() throws IOException {
        clients.transport(uri).ensure(List.of(DestinationDeclaration.of(newQueue())));
        declareQuorum(queue.name(), Map.of());
        Messaging node = clients.node(uri, queue, "topology=none");
        Recording<Order> handler = Recording.failing();
        node.queue().startConsumer(Order.class, handler);

        node.queue().enqueue(new Order("1"));

        await().until(() -> handler.attempts().contains(2));
    }

    @Test
    void aDelayedMessageDoesNotWaitBehindALaterOneWithAHigherPriority() {
        RabbitMqTransport transport = clients.transport(uri, "rabbitmq.queue-type=classic");
        transport.ensure(List.of(declared));
        IMessageReceiver receiver = transport.openReceiver(declared);
        Duration oneRung = Duration.ofMillis(3_200);
        Envelope urgent = message("urgent").envelope().with(MessageHeaders.PRIORITY, "9");

        transport.send(queue, List.of(new OutgoingMessage(message("earlier").envelope(), oneRung, null)));
        assertThat(receiver.receive(1, 1, Duration.ofSeconds(1))).isEmpty();
        transport.send(queue, List.of(new OutgoingMessage(urgent, oneRung, null)));

        next(receiver, "earlier");
        next(receiver, "urgent");
    }

    @Test
    void aFullQueueFailsTheSend() {
        RabbitMqTransport transport = clients.transport(uri);
        transport.ensure(List.of(declared.withProviderArgument("x-max-length", "1")));

        await().untilAsserted(() -> assertThatThrownBy(() -> transport.send(queue, List.of(message("more"))))
                .hasMessageContainingAll(queue.name(), "full"));
    }

    @Test
    void aNativeClientReadsPlainJsonWithTextHeaders() throws IOException {
        String id = clients.node(uri, queue).queue().enqueue(new Order("1"));

        GetResponse message = get();

        assertThat(new String(message.getBody(), UTF_8)).isEqualTo("{\"id\":\"1\"}");
        assertThat(message.getProps().getMessageId()).isEqualTo(id);
        assertThat(message.getProps().getContentType()).startsWith("application/json");
        assertThat(message.getProps().getDeliveryMode()).isEqualTo(2);
        assertThat(message.getProps().getHeaders().get(MessageHeaders.TYPE)).hasToString(Order.class.getName());
    }

    @Test
    void aForeignMessageWhoseHeadersFillAFrameIsRetriedAndParkedWhole() throws Exception {
        Messaging node = clients.node(uri, queue, "retry.max-attempts=2");
        node.queue().startConsumer(Order.class, Recording.failing());
        String huge = "h".repeat(130_000);
        AMQP.BasicProperties properties = new AMQP.BasicProperties.Builder()
                .messageId("native")
                .headers(Map.of("huge", huge, "number", 7))
                .build();

        foreign.basicPublish("", queue.name(), properties, "{\"id\":\"1\"}".getBytes(UTF_8));

        await().until(() -> node.deadLetters().count(parked) == 1);
        DeadLetter letter = node.deadLetters().list(parked).get(0);
        assertThat(letter.messageId()).isEqualTo("native");
        assertThat(letter.headers()).containsEntry("huge", huge).containsEntry("number", "7");
        assertThat(new String(letter.body(), UTF_8)).isEqualTo("{\"id\":\"1\"}");
    }

    @Test
    void delayedMessagesWithNowhereToGoDoNotHoldUpOthers() throws IOException {
        RabbitMqTransport transport = ensured();
        Address.Topic unheard = new Address.Topic(queue.name());
        Address.Queue deleted = newQueue();
        transport.ensure(List.of(DestinationDeclaration.of(unheard), DestinationDeclaration.of(deleted)));
        OutgoingMessage delayed = new OutgoingMessage(message("delayed").envelope(), Duration.ofMillis(850), null);
        transport.send(unheard, Collections.nCopies(100, delayed));
        transport.send(deleted, Collections.nCopies(100, delayed));
        foreign.queueDelete(deleted.name());

        transport.send(queue, List.of(delayed));

        next(transport.openReceiver(declared), "delayed");
    }

    @Test
    void sendingToMoreTargetsThanItKeepsChannelsForGoesOnWorking() throws IOException {
        RabbitMqTransport transport = ensured();
        for (int n = 0; n < 140; n++) {
            Address.Queue missing = newQueue();
            assertThatThrownBy(() -> transport.send(missing, List.of(message("lost"))))
                    .isInstanceOf(DestinationNotFoundException.class);
        }

        transport.send(queue, List.of(message("first")));
        transport.send(queue, List.of(message("second")));

        assertThat(foreign.messageCount(queue.name())).isEqualTo(2);
    }

    private RabbitMqTransport ensured() {
        RabbitMqTransport transport = clients.transport(uri);
        transport.ensure(List.of(declared));
        return transport;
    }

    private void park(RabbitMqTransport transport, int count) {
        transport.send(
                queue, IntStream.range(0, count).mapToObj(n -> message("m" + n)).toList());
        try (IMessageReceiver receiver = transport.openReceiver(declared)) {
            transport.deadLetter(Clients.take(receiver, count).stream()
                    .map(delivery -> new Parking(delivery, delivery.envelope()))
                    .toList());
        }
    }

    private GetResponse get() throws IOException {
        return foreign.basicGet(queue.name(), false);
    }

    private void declareQuorum(String name, Map<String, Object> arguments) throws IOException {
        Map<String, Object> all = new HashMap<>(arguments);
        all.put("x-queue-type", "quorum");
        foreign.queueDeclare(name, true, false, false, all);
    }
}

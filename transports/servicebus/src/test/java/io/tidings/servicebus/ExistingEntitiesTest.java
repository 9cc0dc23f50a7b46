package io.tidings.servicebus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.azure.messaging.servicebus.ServiceBusMessage;
import com.azure.messaging.servicebus.administration.ServiceBusAdministrationClient;
import com.azure.messaging.servicebus.administration.models.CreateQueueOptions;
import io.tidings.Address;
import io.tidings.ConfigurationException;
import io.tidings.DeadLetter;
import io.tidings.DeadLetterQuery;
import io.tidings.DestinationDeclaration;
import io.tidings.MessageHeaders;
import io.tidings.SourceStatus;
import io.tidings.conformance.Recording;
import io.tidings.core.Messaging;
import io.tidings.spi.Delivery;
import io.tidings.spi.IMessageReceiver;
import io.tidings.spi.OutgoingMessage;
import io.tidings.spi.Redelivery;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Entities that an operator made beforehand. */
class ExistingEntitiesTest extends OnStandIn {
    @Test
    void aLimitOfFiveDeliveriesFailsAValidatingStartAndNamesTheConflict() {
        operator().createQueue("orders", new CreateQueueOptions().setMaxDeliveryCount(5));
        Messaging application = application("topology=validate", "retry.max-attempts=30");

        assertThatThrownBy(() -> {
                    application.start();
                    application.queue().startConsumer(Order.class, new Recording<>());
                })
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll("queue 'orders'", "maximum delivery count of 5", "Raise its MaxDeliveryCount");
    }

    @Test
    void aLimitOfFiveThatCannotBeSeenStillAllowsTwelveAttempts() {
        operator().createQueue("orders", new CreateQueueOptions().setMaxDeliveryCount(5));
        Messaging application =
                application(restricted(), "retry.max-attempts=12", "retry.initial-delay=10ms", "retry.max-delay=10ms");
        application.start();
        Recording<Order> handler = Recording.failing();
        application.queue().startConsumer(Order.class, handler);

        application.queue().enqueue(new Order("1"));

        await().atMost(PATIENCE).until(() -> application.deadLetters().count(DeadLetterQuery.all()) == 1);
        assertThat(handler.attempts())
                .isEqualTo(IntStream.rangeClosed(1, 12).boxed().toList());
        assertThat(application.deadLetters().list(DeadLetterQuery.all()).get(0).reason())
                .startsWith("max-attempts");
    }

    @Test
    void givingAMessageBackNeverBringsItCloserToTheBrokersLimit() {
        operator().createQueue("orders", new CreateQueueOptions().setMaxDeliveryCount(1));
        ServiceBusTransport transport = transport();
        IMessageReceiver receiver = transport.openReceiver(DestinationDeclaration.of(ORDERS));
        send(transport, ORDERS, message("m"));

        assertThat(transport.abandon(List.of(next(receiver)))).isEmpty();

        assertThat(next(receiver).count()).isEqualTo(1);
    }

    @Test
    void whatTheBrokerParkedItselfIsListedWithItsReasonAndReplayed() {
        operator().createQueue("orders", new CreateQueueOptions().setMaxDeliveryCount(1));
        ServiceBusTransport transport = transport();
        IMessageReceiver receiver = transport.openReceiver(DestinationDeclaration.of(ORDERS));
        send(transport, ORDERS, message("m"));
        next(receiver);

        namespace.expireLocks();

        List<DeadLetter> parked = deadLetters(transport, ORDERS);
        assertThat(parked)
                .singleElement()
                .extracting(DeadLetter::reason)
                .asString()
                .startsWith("MaxDeliveryCountExceeded: ");
        assertThat(transport.replayDeadLetters(parked)).isEqualTo(1);
        assertThat(next(receiver).envelope().headers()).isEqualTo(message("m").headers());
        assertThat(deadLetters(transport, ORDERS)).isEmpty();
    }

    @Test
    void aForeignEventThatAnOrderedSubscriptionCouldNotTakeIsADeadLetterOfThatSubscription() {
        ServiceBusTransport transport = transport();
        transport.ensure(List.of(BILLING.withOrdered(true)));

        foreignSender("topic--events")
                .sendMessage(new ServiceBusMessage("{}").setMessageId("foreign").setContentType("application/json"));

        List<DeadLetter> parked = deadLetters(transport, BILLING.source());
        assertThat(parked).extracting(DeadLetter::messageId).containsExactly("foreign");
        assertThat(transport.inspect(Set.of(BILLING.source())))
                .extracting(SourceStatus::deadLetters)
                .containsExactly(1L);
        assertThat(transport.replayDeadLetters(parked)).isEqualTo(1);
        assertThat(next(transport.openReceiver(BILLING)).envelope().headers())
                .isEqualTo(Map.of(MessageHeaders.ID, "foreign", MessageHeaders.CONTENT_TYPE, "application/json"));
    }

    @Test
    void aForeignMessageTooLargeToCopyIsParkedInsteadOfRetried() {
        ServiceBusTransport transport = transport();
        transport.ensure(List.of(QUEUE));
        byte[] body = new byte[251 * 1024];
        foreignSender("orders").sendMessages(List.of(new ServiceBusMessage(body)));
        Delivery delivery = next(transport.openReceiver(QUEUE));

        transport.redeliver(List.of(
                new Redelivery(delivery, delivery.envelope().with("padding", "x".repeat(1_000)), Duration.ZERO)));

        assertThat(deadLetters(transport, ORDERS)).singleElement().satisfies(letter -> {
            assertThat(letter.reason()).contains("too large");
            assertThat(letter.body()).hasSameSizeAs(body);
        });
    }

    @Test
    void validationNamesAQueueThatDiscardsAndASubscriptionThatDoesNotForward() {
        ServiceBusAdministrationClient operator = operator();
        operator.createQueue(
                "orders",
                new CreateQueueOptions().setMaxDeliveryCount(20).setDefaultMessageTimeToLive(Duration.ofDays(14)));
        operator.createTopic("topic--events");
        operator.createSubscription("topic--events", "billing");
        ServiceBusTransport transport = transport();
        transport.ensure(List.of(QUEUE, BILLING));

        assertThat(transport.validate(List.of(QUEUE, BILLING)))
                .satisfiesExactly(
                        queue -> assertThat(queue).contains("queue 'orders'", "discards messages"),
                        subscription -> assertThat(subscription)
                                .contains("must forward to the queue 'subscription--events--billing'"));
        assertThatThrownBy(() -> transport.openReceiver(BILLING))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining("ForwardTo");
    }

    @Test
    void aDeduplicationIdIsRefusedByAQueueWithoutDuplicateDetection() {
        operator().createQueue("orders");
        ServiceBusTransport transport = transport();

        assertThatThrownBy(
                        () -> transport.send(ORDERS, List.of(new OutgoingMessage(message("m"), Duration.ZERO, "once"))))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll("queue 'orders'", "duplicate detection");
        assertThat(backlog(transport, ORDERS)).isZero();
    }

    @Test
    void aSettingReachesAnEntityWhateverItsName() {
        operator().createTopic("Shop/Events");
        ServiceBusTransport transport = transport("servicebus.topic.events.entity=Shop/Events");
        transport.ensure(List.of(BILLING));

        foreignSender("Shop/Events").sendMessage(new ServiceBusMessage("{}").setMessageId("foreign"));

        assertThat(next(transport.openReceiver(BILLING)).envelope().id()).isEqualTo("foreign");
    }

    @Test
    void inspectionFindsTheSourcesOfOtherApplicationsOnEveryPage() {
        List<DestinationDeclaration> others = IntStream.range(0, 101)
                .mapToObj(i -> DestinationDeclaration.of(
                        i == 0 ? new Address.Topic("Größe <1>").subscription("a:b") : new Address.Queue("Queue " + i)))
                .toList();
        transport().ensure(others);
        operator().createQueue("not-ours");

        assertThat(transport().inspect(Set.of()))
                .extracting(SourceStatus::source)
                .containsExactlyInAnyOrderElementsOf(
                        others.stream().map(DestinationDeclaration::source).toList());
    }

    private String restricted() {
        return "servicebus.connection-string=" + namespace.restrictedConnectionString();
    }
}

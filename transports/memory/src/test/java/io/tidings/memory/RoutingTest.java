package io.tidings.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.tidings.Address;
import io.tidings.ConfigurationException;
import io.tidings.DestinationDeclaration;
import io.tidings.IMessageConsumer;
import io.tidings.IMessageRouter;
import io.tidings.IMessageTopology;
import io.tidings.IQueue;
import io.tidings.MessageHeaders;
import io.tidings.MessageRoute;
import io.tidings.MessageType;
import io.tidings.PartitionKey;
import io.tidings.conformance.Recording;
import io.tidings.core.Messaging;
import java.util.List;
import org.junit.jupiter.api.Test;

class RoutingTest extends CoreFixture {
    interface Payment {}

    interface Audited {}

    interface CardPayment extends Payment {}

    @MessageRoute(queue = "annotated", topic = "annotated-events")
    record Charge(String id) implements CardPayment {}

    record Chargeback(String id) implements Payment, Audited {}

    record HTTPCallMade(String url) {}

    @MessageType(value = "ParcelSent", aliases = "old.ParcelShipped")
    record Parcel(String id) {}

    @MessageType("ParcelSent")
    record Impostor(String id) {}

    record Step(@PartitionKey String key) {}

    @Test
    void eachLevelOfThePrecedenceBeatsTheOnesBelowIt() {
        setup.convention(type -> "app-" + type.getSimpleName());
        assertThat(queueOf(Order.class)).isEqualTo("app-Order");
        setup.defaultQueue("all-work");
        assertThat(queueOf(Order.class)).isEqualTo("all-work");
        assertThat(queueOf(Charge.class)).isEqualTo("annotated");
        setup.mapQueue("payments", Payment.class);
        assertThat(queueOf(Charge.class)).isEqualTo("payments");
        setup.mapQueue("cards", CardPayment.class);
        assertThat(queueOf(Charge.class)).isEqualTo("cards");
        setup.mapQueue("charges", Charge.class);
        assertThat(queueOf(Charge.class)).isEqualTo("charges");

        IQueue queue = node().queue();
        String id = queue.enqueue(new Charge("1"), SEND.withDestination("override"));

        assertThat(queue.receive(Charge.class, AT_ONCE)).isEmpty();
        assertThat(queue.receive(Charge.class, AT_ONCE.withSource("override"))
                        .orElseThrow()
                        .id())
                .isEqualTo(id);
    }

    @Test
    void configurationWinsOverCodeAndQueuesAndTopicsAreRoutedApart() {
        setup.mapQueue("in-code", Charge.class).defaultTopic("in-code");

        IMessageRouter router = deploy(
                        "route." + Charge.class.getCanonicalName() + ".queue= configured ", "default-topic=all-events")
                .router();

        assertThat(router.queueOf(Charge.class).name()).isEqualTo("configured");
        assertThat(router.topicOf(Charge.class).name()).isEqualTo("annotated-events");
        assertThat(router.topicOf(Order.class).name()).isEqualTo("all-events");
        assertThat(router.queueOf(Order.class)).isEqualTo(ORDERS);
    }

    @Test
    void theConventionIsTheWireNameOrTheSimpleNameInKebabCase() {
        assertThat(queueOf(HTTPCallMade.class)).isEqualTo("http-call-made");
        assertThat(queueOf(Parcel.class)).isEqualTo("parcel-sent");
    }

    @Test
    void supertypeRoutesThatTieFailTheDeploymentUntilTheTypeHasItsOwn() {
        setup.mapQueue("payments", Payment.class)
                .mapQueue("audit", Audited.class)
                .register(Chargeback.class);

        assertThatThrownBy(this::deploy)
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll("Chargeback", "'payments'", "'audit'");

        setup.mapQueue("disputes", Chargeback.class);
        assertThat(queueOf(Chargeback.class)).isEqualTo("disputes");
    }

    @Test
    void aRouteForAClassThatDoesNotExistOrAWireNameUsedTwiceFailsTheDeployment() {
        assertThatThrownBy(() -> deploy("route.com.acme.Gone.queue=q"))
                .hasMessageContaining("tidings.route.com.acme.Gone.queue");

        setup.register(Parcel.class, Impostor.class);
        assertThatThrownBy(this::deploy).hasMessageContainingAll("Parcel", "Impostor", "ParcelSent");
    }

    @Test
    void aTypeIsSentUnderItsWireNameAndReadUnderItsAliasesToo() {
        Messaging node = node();
        Recording<Parcel> handler = consume(node, Parcel.class, CONSUME.withMaxConcurrency(1), message -> {});

        node.queue().enqueue(new Parcel("new"));
        sendForeign(
                node,
                node.router().queueOf(Parcel.class),
                "{\"id\":\"old\"}",
                MessageHeaders.TYPE,
                " old.ParcelShipped ");

        eventually(() -> assertThat(handler.bodies()).containsExactly(new Parcel("new"), new Parcel("old")));
        assertThat(handler.messages().get(0).headers())
                .containsEntry(MessageHeaders.TYPE, "ParcelSent")
                .containsEntry(MessageHeaders.CONTENT_TYPE, "application/json");
    }

    @Test
    void aMixedBatchGoesWhereEachMessageIsRoutedAndKeepsItsOrderOfIds() {
        setup.mapTopic("payment-events", Payment.class);
        Messaging node = node();
        Recording<Payment> payments = new Recording<>();
        Recording<Order> orders = new Recording<>();
        node.pubSub().subscribe(Payment.class, payments);
        node.pubSub().subscribe(Order.class, orders);

        List<String> ids = node.pubSub().publishBatch(List.of(new Charge("1"), new Order("2"), new Chargeback("3")));

        awaitIds(payments, ids.get(0), ids.get(2));
        awaitIds(orders, ids.get(1));
        assertThat(payments.bodies()).containsExactlyInAnyOrder(new Charge("1"), new Chargeback("3"));
    }

    @Test
    void routesDeclareTheTopologyAndOverridesStayOutOfIt() {
        DestinationDeclaration tuned =
                DestinationDeclaration.of(new Address.Queue("payments")).withProviderArgument("partitions", "6");
        setup.mapQueue("payments", Payment.class)
                .mapQueue("steps", Step.class)
                .defaultTopic("all-events")
                .declare(tuned);
        Messaging node = node("destination.all-events.ordered=TRUE");

        node.queue().enqueue(new Order("1"), SEND.withDestination("one-off"));

        assertThat(node.topology().declarations())
                .containsExactlyInAnyOrder(
                        tuned,
                        DestinationDeclaration.of(new Address.Queue("steps")).withOrdered(true),
                        DestinationDeclaration.of(new Address.Topic("all-events"))
                                .withOrdered(true));
    }

    @Test
    void aConsumerStartedInCodeIsDeclaredWhileItRunsUnlessItIsTemporary() {
        Messaging node = node("service=shop");
        Address.Topic topic = node.router().topicOf(Order.class);
        IMessageConsumer consumer = node.queue().startConsumer(Order.class, new Recording<>());
        node.pubSub().subscribe(Order.class, new Recording<>());
        node.pubSub().subscribe(Step.class, new Recording<>(), CONSUME.withTemporary(true));

        assertThat(node.topology().declarations())
                .extracting(DestinationDeclaration::address)
                .containsExactly(ORDERS, topic, topic.subscription("shop"));

        consumer.close();

        assertThat(node.topology().declarations())
                .extracting(DestinationDeclaration::address)
                .containsExactly(topic, topic.subscription("shop"));
    }

    @Test
    void validationNamesWhatIsMissingAndCreatesNothingUntilAnAdministratorEnsuresIt() {
        setup.mapQueue("payments", Payment.class).defaultTopic("all-events");
        IMessageTopology topology = deploy("topology=none").topology();

        assertThatThrownBy(topology::validate).hasMessageContainingAll("queue 'payments'", "topic 'all-events'");
        assertThatThrownBy(() -> node("topology=Validate"))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining("payments");

        topology.ensure();
        Messaging node = node("topology=validate");
        node.queue().enqueue(new Charge("1"));
        assertThat(backlog(node)).isEqualTo(1);
    }

    @Test
    void aMisspeltKeyOrAMissingTransportFailsTheDeploymentAndNamesTheRemedy() {
        assertThatThrownBy(() -> deploy("retry.max-atempts=3"))
                .hasMessageContainingAll("tidings.retry.max-atempts", "tidings.retry.max-attempts");
        assertThatThrownBy(() -> deploy("memory.capacty=3")).hasMessageContaining("tidings.memory.capacity");
        assertThatThrownBy(() -> deploy("transport=")).hasMessageContainingAll("tidings.transport", "memory");
        assertThatThrownBy(() -> deploy("transport=kafka")).hasMessageContaining("tidings-kafka");
        assertThat(deploy("transport= Memory ").connections()).hasSize(1);
    }

    @Test
    void aWrongValueFailsTheDeploymentAndNamesItsKey() {
        for (String setting : List.of(
                "retry.max-attempts=0",
                "retry.initial-delay=5",
                "retry.non-retryable=java.lang.String",
                "max-message-size=big",
                "max-message-size=0",
                "topology=maybe",
                "transactions=xa",
                "deduplication-window=soon",
                "shutdown-timeout=-1s",
                "memory.capacity=0",
                "default-queue=" + "q".repeat(201),
                "service=" + "s".repeat(101),
                "retry.dead-letter-destination=" + "q".repeat(201),
                "consumer.order.max-concurrency=many",
                "destination.order.ordered=maybe")) {
            String key = setting.substring(0, setting.indexOf('='));
            assertThat(catchThrowable(() -> deploy(setting)))
                    .as(key)
                    .isInstanceOf(ConfigurationException.class)
                    .hasMessageContaining("tidings." + key);
        }
    }

    private String queueOf(Class<?> type) {
        return deploy().router().queueOf(type).name();
    }
}

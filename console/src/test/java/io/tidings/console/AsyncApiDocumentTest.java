package io.tidings.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.networknt.schema.Schema;
import io.tidings.ConsumerOptions;
import io.tidings.MessageType;
import io.tidings.MessagingSetup;
import io.tidings.PartitionKey;
import io.tidings.conformance.PlainContext;
import io.tidings.conformance.PlainHost;
import io.tidings.core.Messaging;
import io.tidings.core.json.JsonSerializer;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

class AsyncApiDocumentTest {
    enum Speed {
        SLOW,
        @JsonProperty("fast")
        FAST
    }

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "by")
    @JsonSubTypes({
        @JsonSubTypes.Type(value = Card.class, name = "card"),
        @JsonSubTypes.Type(value = Cash.class, name = "cash")
    })
    interface IPayment {}

    record Card(String number) implements IPayment {}

    record Cash(int cents) implements IPayment {}

    record Part(String name, List<Part> parts) {}

    record Box<T>(T content) {}

    @MessageType("order-placed")
    record OrderPlaced(
            @PartitionKey String id,
            @JsonProperty("sum") BigDecimal total,
            @JsonIgnore String secret,
            long serial,
            double weight,
            boolean gift,
            char grade,
            byte[] signature,
            int[] sizes,
            UUID customer,
            Instant at,
            LocalDateTime local,
            ZonedDateTime zoned,
            @JsonFormat(pattern = "dd.MM.uuuu") LocalDate day,
            Duration window,
            Speed speed,
            Optional<Integer> floor,
            Map<String, Long> counts,
            List<IPayment> payments,
            IPayment deposit,
            Part part,
            Box<Speed> box) {}

    sealed interface IRefund {}

    record Granted(String id) implements IRefund {}

    record Denied(String id) implements IRefund {}

    record Reminder(String text) {}

    private static final OrderPlaced FULL = new OrderPlaced(
            "A-1",
            new BigDecimal("10.10"),
            null,
            Long.MAX_VALUE,
            1.5,
            true,
            'A',
            new byte[] {1, 2},
            new int[] {3},
            new UUID(1, 2),
            Instant.parse("2026-03-01T09:30:00Z"),
            LocalDateTime.parse("2026-03-01T09:30"),
            ZonedDateTime.parse("2026-03-01T10:30+01:00[Europe/Paris]"),
            LocalDate.of(2026, 3, 1),
            Duration.ofMinutes(5),
            Speed.FAST,
            Optional.of(2),
            Map.of("a", 1L),
            List.of(new Card("4"), new Cash(5)),
            new Cash(1),
            new Part("bike", List.of(new Part("wheel", List.of()))),
            new Box<>(Speed.SLOW));
    private static final OrderPlaced SPARSE = new OrderPlaced(
            null,
            null,
            null,
            0,
            Double.NaN,
            false,
            'B',
            null,
            null,
            null,
            null,
            null,
            null,
            null,
            null,
            null,
            Optional.empty(),
            null,
            null,
            null,
            null,
            null);

    private final Messaging messaging = new Messaging(
            new PlainHost(new PlainContext(PlainContext.parse("transport=memory", "service=shop"), Map.of())),
            new MessagingSetup().mapTopic("orders", OrderPlaced.class).mapQueue("orders", IRefund.class),
            List.of());

    @BeforeEach
    void listen() {
        messaging.start();
        messaging
                .pubSub()
                .subscribe(
                        OrderPlaced.class,
                        message -> {},
                        ConsumerOptions.defaults().withSubscription("billing"));
        messaging.queue().startConsumer(IRefund.class, message -> {});
        messaging
                .queue()
                .startConsumer(message -> {}, ConsumerOptions.defaults().withSource("raw/in"));
    }

    @AfterEach
    void close() {
        messaging.close();
    }

    @Test
    void theDocumentSatisfiesThePublishedSchemaAndEveryReferenceLeadsSomewhere() throws IOException {
        Schema published = PublishedSchema.load();
        ObjectNode document = document();

        assertThat(published.validate(document)).isEmpty();
        assertThat(document.findValuesAsString("$ref"))
                .isNotEmpty()
                .noneMatch(reference -> document.at(reference.substring(1)).isMissingNode());

        document.withObject("/operations/send.topic.orders").put("action", "publish");
        assertThat(published.validate(document)).isNotEmpty();
    }

    @Test
    void aQueueAndATopicOfOneNameAreSeparateChannelsWithTheirOwnMessages() {
        ObjectNode document = document();

        assertThat(document.at("/channels/topic.orders/messages").propertyNames())
                .containsExactly("OrderPlaced");
        assertThat(document.at("/channels/queue.orders/messages").propertyNames())
                .containsExactlyInAnyOrder("Granted", "Denied");
        assertThat(document.at("/channels/queue.raw_in/address").asString()).isEqualTo("raw/in");
        assertThat(document.at("/operations/receive.topic.orders.billing/x-tidings-subscription")
                        .asString())
                .isEqualTo("billing");
        assertThat(document.at("/components/messages/OrderPlaced/name").asString())
                .isEqualTo("order-placed");
    }

    @Test
    void aTypeWithNoRouteAppearsWhereItWasSentAndChangesTheVersion() {
        JsonNode before = document().at("/info/version");
        assertThat(document().at("/info/version")).isEqualTo(before);

        messaging.queue().enqueue(new Reminder("pay"));

        assertThat(document().path("operations").propertyNames())
                .contains("send.queue.reminder")
                .doesNotContain("send.topic.reminder");
        assertThat(document().at("/info/version")).isNotEqualTo(before);
    }

    @Test
    void thePayloadSchemaNamesExactlyTheWrittenFieldsAndAcceptsWhatIsWritten() {
        assertThat(document().at("/components/schemas/OrderPlaced/properties").propertyNames())
                .containsExactlyElementsOf(written(FULL).propertyNames());
        assertThat(payloadSchema().validate(written(FULL))).isEmpty();
        assertThat(payloadSchema().validate(written(SPARSE))).isEmpty();
    }

    @Test
    void thePayloadSchemaRefusesAWrongValueInAnyField() {
        Schema schema = payloadSchema();
        for (String field : written(FULL).propertyNames()) {
            ObjectNode wrong = written(FULL);
            wrong.putArray(field).add(true);
            assertThat(schema.validate(wrong)).as(field).isNotEmpty();
        }
        ObjectNode unknownTag = written(FULL);
        unknownTag.withObject("/deposit").put("by", "cheque");
        assertThat(schema.validate(unknownTag)).isNotEmpty();
        assertThat(schema.validate(written(FULL).put("speed", "FAST"))).isNotEmpty();
    }

    private ObjectNode document() {
        return new AsyncApiDocument(messaging).tree();
    }

    private Schema payloadSchema() {
        ObjectNode document = document();
        ObjectNode schema =
                document.withObject("/components/messages/OrderPlaced/payload").deepCopy();
        return PublishedSchema.draft7(schema.set("components", document.get("components")));
    }

    private static ObjectNode written(Object message) {
        return (ObjectNode) JsonMapper.shared().readTree(new JsonSerializer().serialize(message));
    }
}

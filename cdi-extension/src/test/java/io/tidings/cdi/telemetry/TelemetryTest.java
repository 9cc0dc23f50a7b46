package io.tidings.cdi.telemetry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.context.Scope;
import io.opentelemetry.sdk.metrics.data.DoublePointData;
import io.opentelemetry.sdk.metrics.data.HistogramPointData;
import io.opentelemetry.sdk.metrics.data.LongPointData;
import io.opentelemetry.sdk.metrics.data.PointData;
import io.opentelemetry.sdk.trace.data.SpanData;
import io.tidings.IMessageAdmin;
import io.tidings.IQueue;
import io.tidings.IReceivedMessage;
import io.tidings.Incoming;
import io.tidings.SendOptions;
import io.tidings.cdi.Application;
import io.tidings.cdi.Journal;
import io.tidings.cdi.Order;
import io.tidings.core.host.IMessageObserver;
import io.tidings.spi.Delivery;
import io.tidings.spi.Envelope;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.inject.Produces;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class TelemetryTest {
    @RegisterExtension
    final Application application = new Application().set("retry.max-attempts", "2");

    @ApplicationScoped
    static class Billing {
        void charge(@Incoming(topic = "order") IReceivedMessage<Order> order, IQueue queue, Journal journal) {
            if (order.attempt() == 1 || order.body().id().equals("hopeless")) {
                throw new IllegalStateException("declined");
            }
            queue.enqueue("receipt", SendOptions.defaults().withDestination("receipts"));
            journal.add(order.headers().getOrDefault("traceparent", "no trace"));
        }
    }

    @Test
    void oneTraceRunsFromTheSenderThroughARetryToWhatTheHandlerSends() {
        application.start(Billing.class, RecordedTelemetry.class);
        Span checkout = application
                .get(OpenTelemetry.class)
                .getTracer("test")
                .spanBuilder("checkout")
                .startSpan();
        String id;
        try (Scope scope = checkout.makeCurrent()) {
            id = application.pubSub().publish(new Order("1"));
        }

        List<SpanData> spans = Application.eventually(recorded()::spans, all -> all.size() == 4);

        assertThat(spans)
                .extracting(SpanData::getName)
                .containsExactly("send order", "process order", "process order", "send receipts");
        assertThat(spans)
                .extracting(SpanData::getKind)
                .containsExactly(SpanKind.PRODUCER, SpanKind.CONSUMER, SpanKind.CONSUMER, SpanKind.PRODUCER);
        assertThat(spans)
                .extracting(SpanData::getTraceId)
                .containsOnly(checkout.getSpanContext().getTraceId());
        assertThat(spans)
                .extracting(SpanData::getParentSpanId)
                .containsExactly(
                        checkout.getSpanContext().getSpanId(),
                        spans.get(0).getSpanId(),
                        spans.get(0).getSpanId(),
                        spans.get(2).getSpanId());
        assertThat(spans.get(1).getStatus().getStatusCode()).isEqualTo(StatusCode.ERROR);
        assertThat(spans.get(1).getAttributes().asMap())
                .containsAllEntriesOf(Map.of(
                        AttributeKey.stringKey("messaging.system"), "memory",
                        AttributeKey.stringKey("messaging.operation.type"), "process",
                        AttributeKey.stringKey("messaging.destination.subscription.name"), "shop.billing",
                        AttributeKey.stringKey("messaging.message.id"), id,
                        AttributeKey.stringKey("error.type"), "java.lang.IllegalStateException",
                        AttributeKey.longKey("tidings.attempt"), 1L));
    }

    @Test
    void aTraceThatASenderPutsInTheHeadersIsContinued() {
        application.start(RecordedTelemetry.class);
        String trace = "0af7651916cd43dd8448eb211c80319d";

        application
                .queue()
                .enqueue(
                        new Order("1"),
                        SendOptions.defaults().withHeader("traceparent", "00-" + trace + "-00f067aa0ba902b8-01"));

        assertThat(recorded().spans())
                .singleElement()
                .extracting(SpanData::getTraceId)
                .isEqualTo(trace);
    }

    @Test
    void metricsCountWhatBecameOfEachMessage() {
        application.set("retry.unmatched-max-attempts", "3").start(Billing.class, RecordedTelemetry.class);

        application.pubSub().publish(new Order("1"));
        application.pubSub().publish(new Order("hopeless"));
        application.pubSub().publish("stranger", SendOptions.defaults().withDestination("order"));
        application.pubSub().publish("unheard", SendOptions.defaults().withDestination("void"));

        await().atMost(Application.PATIENCE).untilAsserted(() -> {
            assertThat(total("messaging.client.sent.messages", "order")).isEqualTo(3);
            assertThat(total("messaging.client.operation.duration", "order")).isEqualTo(3);
            assertThat(total("messaging.client.consumed.messages", "order")).isEqualTo(4);
            assertThat(total("messaging.process.duration", "order")).isEqualTo(4);
            assertThat(total("tidings.messaging.unhandled", "order")).isEqualTo(3);
            assertThat(total("tidings.messaging.retried", "order")).isEqualTo(4);
            assertThat(total("tidings.messaging.parked", "order")).isEqualTo(2);
            assertThat(total("tidings.messaging.dead_letters", "order")).isEqualTo(2);
            assertThat(total("tidings.messaging.discarded", "void")).isEqualTo(1);
            assertThat(total("tidings.messaging.backlog.size", "receipts")).isEqualTo(1);
            assertThat(total("tidings.messaging.backlog.age", "receipts")).isPositive();
        });
    }

    @Test
    void theGaugesGoWithTheApplication() {
        application.start(Billing.class, RecordedTelemetry.class).queue().enqueue("waits");
        Function<String, List<PointData>> points = recorded().points();
        assertThat(points.apply("tidings.messaging.backlog.size")).isNotEmpty();

        application.stop();

        assertThat(points.apply("tidings.messaging.backlog.size")).isEmpty();
    }

    @Dependent
    static class Disabled {
        @Produces
        OpenTelemetry telemetry() {
            return OpenTelemetry.noop();
        }
    }

    @Test
    void telemetryThatIsSwitchedOffIsNotObserved() {
        application.start(Billing.class, Disabled.class).pubSub().publish(new Order("1"));

        assertThat(application.get(IMessageObserver.class)).isSameAs(IMessageObserver.NONE);
        assertThat(application.awaitEntries(1)).containsExactly("no trace");
    }

    @ApplicationScoped
    static class Broken implements IMessageObserver {
        @Override
        public IObservation handling(IReceivedMessage<?> message, String handler) {
            throw new IllegalStateException("broken");
        }

        @Override
        public void settled(Delivery delivery, Result result, Envelope envelope) {
            throw new NoClassDefFoundError("broken");
        }
    }

    @Test
    void anObserverThatThrowsCostsNoMessage() {
        application.start(Billing.class, Broken.class).pubSub().publish(new Order("1"));

        assertThat(application.awaitEntries(1)).containsExactly("no trace");
        Application.eventually(
                application.get(IMessageAdmin.class)::consumers,
                all -> all.stream().anyMatch(consumer -> consumer.completed() == 1));
    }

    private RecordedTelemetry recorded() {
        return application.get(RecordedTelemetry.class);
    }

    private double total(String metric, String destination) {
        return recorded().points().apply(metric).stream()
                .filter(point -> destination.equals(point.getAttributes().get(Conventions.DESTINATION)))
                .mapToDouble(TelemetryTest::valueOf)
                .sum();
    }

    private static double valueOf(PointData point) {
        if (point instanceof HistogramPointData histogram) {
            return (double) histogram.getCount();
        }
        return point instanceof LongPointData count ? (double) count.getValue() : ((DoublePointData) point).getValue();
    }
}

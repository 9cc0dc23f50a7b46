package io.tidings.cdi.telemetry;

import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.metrics.DoubleHistogram;
import io.opentelemetry.api.metrics.DoubleHistogramBuilder;
import io.opentelemetry.api.metrics.LongCounter;
import io.opentelemetry.api.metrics.Meter;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.context.Scope;
import io.tidings.Address;
import io.tidings.IReceivedMessage;
import io.tidings.core.host.IMessageObserver;
import io.tidings.spi.Delivery;
import io.tidings.spi.Envelope;
import java.util.List;
import java.util.Map;

/** Records a span and a duration for each send and each attempt, and counts what becomes of messages. */
final class TelemetryObserver implements IMessageObserver {
    private static final List<Double> SECONDS =
            List.of(0.005, 0.01, 0.025, 0.05, 0.075, 0.1, 0.25, 0.5, 0.75, 1.0, 2.5, 5.0, 7.5, 10.0);

    private final Spans spans;
    private final Conventions conventions;
    private final DoubleHistogram sendDuration;
    private final DoubleHistogram processDuration;
    private final LongCounter sent;
    private final LongCounter consumed;
    private final LongCounter retried;
    private final LongCounter parked;
    private final LongCounter unhandled;
    private final LongCounter skipped;
    private final LongCounter discarded;

    TelemetryObserver(Spans spans, Meter meter, Conventions conventions) {
        this.spans = spans;
        this.conventions = conventions;
        sendDuration = histogram(meter, "messaging.client.operation.duration", "How long a send took.");
        processDuration = histogram(meter, "messaging.process.duration", "How long an attempt took.");
        sent = counter(meter, "messaging.client.sent.messages", "Sends, failed ones included.");
        consumed = counter(meter, "messaging.client.consumed.messages", "Deliveries that reached a handler.");
        retried = counter(meter, "tidings.messaging.retried", "Deliveries that will be tried again.");
        parked = counter(meter, "tidings.messaging.parked", "Messages that became dead letters.");
        unhandled = counter(meter, "tidings.messaging.unhandled", "Deliveries of a type with no handler.");
        skipped = counter(meter, "tidings.messaging.skipped", "Events that a subscriber ignored on purpose.");
        discarded = counter(meter, "tidings.messaging.discarded", "Events published to a topic with no subscription.");
    }

    @Override
    public IObservation sending(Address destination, Object message, Map<String, String> headers) {
        Attributes attributes = conventions.of(destination, "send");
        return timed(spans.send(attributes, headers), attributes, sendDuration, sent);
    }

    @Override
    @SuppressWarnings("MustBeClosedChecker") // the core ends the observation on this thread
    public IObservation handling(IReceivedMessage<?> message, String handler) {
        Attributes attributes = conventions.of(message.source(), "process");
        Span span = spans.process(attributes, message, handler);
        IObservation timed = timed(span, attributes, processDuration, consumed);
        Scope current = span.makeCurrent();
        return failure -> {
            current.close();
            timed.end(failure);
        };
    }

    @Override
    public void settled(Delivery delivery, Result result, Envelope envelope) {
        if (result == Result.RETRIED || result == Result.PARKED) {
            (result == Result.RETRIED ? retried : parked).add(1, conventions.of(delivery.source()));
        }
    }

    @Override
    public void unhandled(Delivery delivery) {
        unhandled.add(1, conventions.of(delivery.source()));
    }

    @Override
    public void skipped(Delivery delivery) {
        skipped.add(1, conventions.of(delivery.source()));
    }

    @Override
    public void discarded(Address.Topic topic, int count) {
        discarded.add(count, conventions.of(topic));
    }

    private static IObservation timed(Span span, Attributes attributes, DoubleHistogram duration, LongCounter count) {
        long start = System.nanoTime();
        return failure -> {
            Attributes outcome = Conventions.withError(attributes, failure);
            duration.record((System.nanoTime() - start) / 1e9, outcome);
            count.add(1, outcome);
            Spans.end(span, failure);
        };
    }

    private static LongCounter counter(Meter meter, String name, String description) {
        return meter.counterBuilder(name)
                .setUnit("{message}")
                .setDescription(description)
                .build();
    }

    private static DoubleHistogram histogram(Meter meter, String name, String description) {
        DoubleHistogramBuilder builder =
                meter.histogramBuilder(name).setUnit("s").setDescription(description);
        try {
            return builder.setExplicitBucketBoundariesAdvice(SECONDS).build();
        } catch (NoSuchMethodError e) {
            // MicroProfile Telemetry 1 has an OpenTelemetry from before advice.
            return builder.build();
        }
    }
}

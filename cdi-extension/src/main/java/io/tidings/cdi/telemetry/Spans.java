package io.tidings.cdi.telemetry;

import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanBuilder;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.propagation.TextMapGetter;
import io.opentelemetry.context.propagation.TextMapPropagator;
import io.tidings.IReceivedMessage;
import io.tidings.MessageHeaders;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Joins a send and its attempts in one trace. The context travels in the message's headers, so it survives the outbox,
 * retries and replays. It is always W3C's, whatever the server propagates over HTTP: the wire format says so.
 */
final class Spans {
    private static final TextMapPropagator W3C = W3CTraceContextPropagator.getInstance();
    private static final TextMapGetter<Map<String, String>> HEADERS = new TextMapGetter<>() {
        @Override
        public Iterable<String> keys(Map<String, String> headers) {
            return headers.keySet();
        }

        @Override
        public @Nullable String get(@Nullable Map<String, String> headers, String name) {
            return headers == null ? null : headers.get(name);
        }
    };

    private final Tracer tracer;

    Spans(Tracer tracer) {
        this.tracer = tracer;
    }

    /** A sender with no span of its own continues the trace that it has put in the headers, if any. */
    Span send(Attributes attributes, Map<String, String> headers) {
        Context current = Context.current();
        Context parent =
                Span.fromContext(current).getSpanContext().isValid() ? current : W3C.extract(current, headers, HEADERS);
        Span span = builder(attributes, headers)
                .setSpanKind(SpanKind.PRODUCER)
                .setParent(parent)
                .startSpan();
        W3C.inject(parent.with(span), headers, (carrier, name, value) -> headers.put(name, value));
        return span;
    }

    Span process(Attributes attributes, IReceivedMessage<?> message, String handler) {
        Context sent = W3C.extract(Context.root(), message.headers(), HEADERS);
        SpanContext send = Span.fromContext(sent).getSpanContext();
        return builder(attributes, message.headers())
                .setSpanKind(SpanKind.CONSUMER)
                .setParent(sent)
                .addLink(send)
                .setAttribute("tidings.handler", handler)
                .setAttribute("tidings.attempt", message.attempt())
                .startSpan();
    }

    static void end(Span span, @Nullable Throwable failure) {
        if (failure != null) {
            span.recordException(failure)
                    .setStatus(StatusCode.ERROR)
                    .setAttribute(Conventions.ERROR_TYPE, failure.getClass().getName());
        }
        span.end();
    }

    private SpanBuilder builder(Attributes attributes, Map<String, String> headers) {
        return tracer.spanBuilder(attributes.get(Conventions.OPERATION) + " " + attributes.get(Conventions.DESTINATION))
                .setAllAttributes(attributes.toBuilder()
                        .put("messaging.message.id", headers.get(MessageHeaders.ID))
                        .put("messaging.message.conversation_id", headers.get(MessageHeaders.CORRELATION_ID))
                        .put("tidings.message.type", headers.get(MessageHeaders.TYPE))
                        .build());
    }
}

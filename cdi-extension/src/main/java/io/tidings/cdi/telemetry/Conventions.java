package io.tidings.cdi.telemetry;

import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.common.AttributesBuilder;
import io.tidings.Address;
import org.jspecify.annotations.Nullable;

/** The attributes of spans and metrics. Those for metrics have few values, so ids and temporary names stay out. */
final class Conventions {
    static final AttributeKey<String> DESTINATION = AttributeKey.stringKey("messaging.destination.name");
    static final AttributeKey<String> OPERATION = AttributeKey.stringKey("messaging.operation.name");
    static final AttributeKey<String> ERROR_TYPE = AttributeKey.stringKey("error.type");
    private static final String REPLIES = "tidings.replies";

    private final String system;

    /** @param transport such as "kafka transport" */
    Conventions(String transport) {
        this.system = transport.split(" ", -1)[0];
    }

    Attributes of(Address address) {
        Address destination = address instanceof Address.Subscription subscription ? subscription.topic() : address;
        boolean reply = destination.name().startsWith(REPLIES);
        AttributesBuilder attributes = Attributes.builder()
                .put("messaging.system", system)
                .put(DESTINATION, reply ? REPLIES : destination.name())
                .put("tidings.destination.kind", destination instanceof Address.Queue ? "queue" : "topic");
        if (address instanceof Address.Subscription && !reply) {
            attributes.put("messaging.destination.subscription.name", address.name());
        }
        return attributes.build();
    }

    /** @param operation "send" or "process" */
    Attributes of(Address address, String operation) {
        return of(address).toBuilder()
                .put(OPERATION, operation)
                .put("messaging.operation.type", operation)
                .build();
    }

    static Attributes withError(Attributes attributes, @Nullable Throwable failure) {
        return failure == null
                ? attributes
                : attributes.toBuilder()
                        .put(ERROR_TYPE, failure.getClass().getName())
                        .build();
    }
}

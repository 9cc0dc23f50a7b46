package io.tidings.core.send;

import static java.util.Objects.requireNonNull;

import io.tidings.Address;
import io.tidings.MessageHeaders;
import io.tidings.spi.Envelope;
import io.tidings.spi.NameMapping;
import io.tidings.spi.OutgoingMessage;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/**
 * A message as it waits in the outbox: inside another envelope, whose key, attempts and deduplication id are the
 * outbox's own and do not mix with the message's.
 */
record OutboxEntry(Address destination, OutgoingMessage message) {
    private static final String QUEUE = "to.queue";
    private static final String TOPIC = "to.topic";
    private static final String SUBSCRIPTION = "to.subscription";
    private static final String DEDUPLICATION_ID = "to.deduplication_id";
    private static final String INNER = "h.";

    /** @param brokerDeduplicates whether the deduplication id is for the broker, which then sees other senders' too */
    OutgoingMessage wrap(boolean brokerDeduplicates) {
        Envelope inner = message.envelope();
        Map<String, String> headers = new HashMap<>();
        inner.headers().forEach((name, value) -> headers.put(INNER + name, value));
        headers.put(MessageHeaders.ID, MessageIds.next());
        if (destination instanceof Address.Subscription subscription) {
            headers.put(TOPIC, subscription.topic().name());
            headers.put(SUBSCRIPTION, subscription.name());
        } else {
            headers.put(destination instanceof Address.Queue ? QUEUE : TOPIC, destination.name());
        }
        String key = inner.partitionKey();
        if (key != null) {
            headers.put(MessageHeaders.PARTITION_KEY, withinDestination(key));
        }
        String id = message.deduplicationId();
        if (id != null && brokerDeduplicates) {
            headers.put(DEDUPLICATION_ID, id);
        }
        return new OutgoingMessage(
                new Envelope(headers, inner.body()),
                message.delay(),
                id == null || brokerDeduplicates ? null : withinDestination(id));
    }

    static OutboxEntry unwrap(Envelope outer) {
        Map<String, String> headers = new HashMap<>();
        outer.headers().forEach((name, value) -> {
            if (name.startsWith(INNER)) {
                headers.put(name.substring(INNER.length()), value);
            }
        });
        Envelope inner = new Envelope(headers, outer.body());
        return new OutboxEntry(
                destinationOf(outer.headers()),
                new OutgoingMessage(inner, Duration.ZERO, outer.headers().get(DEDUPLICATION_ID)));
    }

    private static Address destinationOf(Map<String, String> headers) {
        String queue = headers.get(QUEUE);
        if (queue != null) {
            return new Address.Queue(queue);
        }
        Address.Topic topic =
                new Address.Topic(requireNonNull(headers.get(TOPIC), "The outbox entry names no destination."));
        String subscription = headers.get(SUBSCRIPTION);
        return subscription == null ? topic : topic.subscription(subscription);
    }

    private String withinDestination(String id) {
        return NameMapping.digest(destination instanceof Address.Queue ? QUEUE : TOPIC, destination.name(), id);
    }
}

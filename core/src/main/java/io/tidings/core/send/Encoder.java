package io.tidings.core.send;

import static java.util.Objects.requireNonNull;

import io.tidings.Address;
import io.tidings.InvalidMessageException;
import io.tidings.Limits;
import io.tidings.MessageHeaders;
import io.tidings.SendOptions;
import io.tidings.core.connection.Connection;
import io.tidings.core.host.Environment;
import io.tidings.core.host.IMessageObserver.IObservation;
import io.tidings.core.host.SafeText;
import io.tidings.core.routing.MessageTypes;
import io.tidings.core.routing.Topology;
import io.tidings.spi.Envelope;
import io.tidings.spi.ISupportsOrdering;
import io.tidings.spi.ISupportsPriority;
import io.tidings.spi.OutgoingMessage;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;

/** Makes a message's headers and body, and refuses whatever its destination could not take. */
public final class Encoder {
    /** Kept free in every message for the count of attempts, and for a dead letter's reason and stack trace. */
    private static final int PARKING_ROOM = 12 * 1024;

    /** More than any headers take, so a message this far below the limit needs no exact count. */
    private static final int HEADER_ROOM = 4 * Limits.MAX_HEADER_BYTES;

    private final Environment environment;
    private final Connection connection;
    private final MessageTypes types;
    private final Topology topology;
    private final Codec codec;

    public Encoder(Environment environment, Connection connection, MessageTypes types, Topology topology, Codec codec) {
        this.environment = environment;
        this.connection = connection;
        this.types = types;
        this.topology = topology;
        this.codec = codec;
    }

    /** The class that a message is routed and named by. */
    static Class<?> typeOf(Object message) {
        if (requireNonNull(message, "message") instanceof Collection) {
            throw new InvalidMessageException(
                    "A collection is not a message. Send its items as a batch, or wrap it in a record.");
        }
        return message instanceof Enum<?> constant ? constant.getDeclaringClass() : message.getClass();
    }

    /** @param own headers that the core adds, beside those of the options */
    Encoded encode(Address destination, Object message, SendOptions options, Map<String, String> own) {
        Map<String, String> headers = headers(destination, message, options);
        headers.putAll(own);
        IObservation observation = environment.observer().sending(destination, message, headers);
        try {
            Envelope envelope = new Envelope(headers, codec.write(message));
            checkSize(destination, message, envelope);
            OutgoingMessage outgoing = new OutgoingMessage(
                    envelope, options.delay(), options.deduplicationId().orElse(null));
            return new Encoded(destination, message, outgoing, observation);
        } catch (RuntimeException e) {
            observation.end(e);
            throw e;
        }
    }

    private Map<String, String> headers(Address destination, Object message, SendOptions options) {
        MessageTypes.Description type = types.describe(typeOf(message));
        Map<String, String> headers = new HashMap<>(8);
        headers.putAll(options.headers());
        headers.put(MessageHeaders.ID, MessageIds.next());
        headers.put(MessageHeaders.CONTENT_TYPE, codec.contentType(message));
        if (!(message instanceof byte[])) {
            headers.put(MessageHeaders.TYPE, type.wireName());
        }
        String correlationId = options.correlationId().orElse(Correlation.current());
        if (correlationId != null) {
            headers.put(MessageHeaders.CORRELATION_ID, correlationId);
        }
        String key = options.partitionKey().orElseGet(() -> type.keys().of(message));
        if (key != null) {
            checkOrder(destination, type);
            headers.put(MessageHeaders.PARTITION_KEY, key);
        }
        options.priority().ifPresent(priority -> {
            checkPriority(destination);
            headers.put(MessageHeaders.PRIORITY, priority.toString());
        });
        options.timeToLive()
                .ifPresent(life -> headers.putIfAbsent(
                        MessageHeaders.DEADLINE,
                        environment.now().plus(options.delay()).plus(life).toString()));
        return headers;
    }

    private void checkOrder(Address destination, MessageTypes.Description type) {
        if (!connection.require(ISupportsOrdering.class, "partitionKey").needsOrderedDestination()) {
            return;
        }
        if (type.keys().exists()) {
            topology.carries(destination, type.type());
        } else if (!topology.isOrdered(destination)) {
            throw connection.unsupported(
                    "partitionKey on " + destination + ", which is not ordered",
                    "Set tidings.destination." + destination.name()
                            + ".ordered=true, or mark the type's key with @PartitionKey.");
        }
    }

    private void checkPriority(Address destination) {
        if (!connection.require(ISupportsPriority.class, "priority").honoursPriority(destination)) {
            throw connection.unsupported("priority on " + destination, "");
        }
    }

    private void checkSize(Address destination, Object message, Envelope envelope) {
        long size = envelope.body().length;
        if (size > codec.maxBodySize()) {
            throw tooLarge(message, size, "tidings.max-message-size is " + codec.maxBodySize());
        }
        long limit = connection.transport().maxMessageSize(destination) - PARKING_ROOM;
        if (size + HEADER_ROOM > limit) {
            for (Map.Entry<String, String> header : envelope.headers().entrySet()) {
                size += SafeText.utf8Length(header.getKey() + header.getValue());
            }
            if (size > limit) {
                throw tooLarge(message, size, "the " + connection.name() + " takes " + limit + " on " + destination);
            }
        }
    }

    private static InvalidMessageException tooLarge(Object message, long size, String limit) {
        return new InvalidMessageException("A " + message.getClass().getTypeName() + " of " + size
                + " bytes is too large: " + limit + ". Store the content elsewhere and send a reference.");
    }
}

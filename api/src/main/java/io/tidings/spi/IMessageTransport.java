package io.tidings.spi;

import io.tidings.Address;
import io.tidings.DestinationNotFoundException;
import io.tidings.MessagingException;
import io.tidings.TransportUnavailableException;
import java.util.List;

/**
 * Moves bytes, and owns no policy. Every method blocks and is thread-safe. To be consumed, a transport also implements
 * {@link ISupportsPull} and {@link ISupportsRedeliveryDelay}.
 *
 * <p><b>Failure.</b> A transport does not retry or reconnect by itself. When a call throws {@link
 * TransportUnavailableException}, the core calls {@link #connect} until it returns, declares the topology again and
 * repeats the call. When a receiver or feed fails, the core closes it and opens another.
 *
 * <p><b>Settlement.</b> The deliveries in one call share a source. Each settling method returns those that were stale,
 * for which it did nothing. If it throws, the core may repeat it.
 *
 * <p><b>Order.</b> Of the messages in a source that share a {@linkplain Envelope#partitionKey() partition key}, the
 * transport hands out one at a time over all nodes, in the order in which they fell due, and the next only when that
 * one is completed or parked. See {@link KeyGate}.
 *
 * <p><b>Capabilities.</b> The methods that only state a limit answer without I/O, also before {@link #connect}.
 */
public interface IMessageTransport extends AutoCloseable {
    /**
     * Makes the transport usable, or proves that it still is. Works on the calling thread, and is called again after
     * every outage.
     */
    void connect();

    /** Whether stored messages survive this process. Asked after {@link #connect} too, when more may be known. */
    default boolean isDurable() {
        return true;
    }

    /** The most bytes of body and headers together that a destination takes. The core keeps some free for parking. */
    long maxMessageSize(Address destination);

    /**
     * Stores messages in order, and returns once all are safe. A topic copies them to the subscriptions that exist at
     * this moment, whoever declared them. With no messages, the core asks a broker whether the destination exists.
     *
     * @throws DestinationNotFoundException if nothing was stored because the destination does not exist
     * @throws TransportUnavailableException if certainly nothing was stored, so that the call can be repeated
     * @throws MessagingException if some may have been stored
     */
    void send(Address destination, List<OutgoingMessage> messages);

    /** Removes messages from their source. */
    List<Delivery> complete(List<Delivery> deliveries);

    /**
     * Gives back messages that no handler has seen, due at once and in their place in their key's order. Where the
     * broker allows, the delivery is not counted.
     */
    List<Delivery> abandon(List<Delivery> deliveries);

    /** Closes all receivers and connections, and ends the transport's threads. */
    @Override
    void close();
}

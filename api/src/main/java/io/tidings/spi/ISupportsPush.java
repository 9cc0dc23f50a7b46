package io.tidings.spi;

import io.tidings.DestinationDeclaration;

/** Streams messages to a consumer. The core prefers this to {@link ISupportsPull} for handlers. */
public interface ISupportsPush {
    /** Starts consuming with room for {@code window} unsettled deliveries. Throws as {@link ISupportsPull#openReceiver} does. */
    IMessageFeed openFeed(DestinationDeclaration source, int window, IDeliverySink sink);
}

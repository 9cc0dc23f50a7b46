package io.tidings.spi;

import io.tidings.ConfigurationException;
import io.tidings.DestinationDeclaration;
import io.tidings.DestinationNotFoundException;

/** Hands out messages when asked. */
public interface ISupportsPull {
    /**
     * Starts consuming a queue or subscription. Several receivers of one source compete.
     *
     * @throws DestinationNotFoundException if it does not exist
     * @throws ConfigurationException if it is made in a way that breaks the declaration's order or deliveries
     */
    IMessageReceiver openReceiver(DestinationDeclaration source);
}

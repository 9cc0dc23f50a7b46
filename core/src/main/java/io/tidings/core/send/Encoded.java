package io.tidings.core.send;

import io.tidings.Address;
import io.tidings.core.host.IMessageObserver.IObservation;
import io.tidings.spi.OutgoingMessage;

/** A message that has passed every check, and is ready to be stored. */
record Encoded(Address destination, Object message, OutgoingMessage outgoing, IObservation observation) {
    String id() {
        return outgoing.envelope().id();
    }
}

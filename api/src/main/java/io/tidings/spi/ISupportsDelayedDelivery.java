package io.tidings.spi;

import io.tidings.Address;
import java.time.Duration;

/** Honours {@link OutgoingMessage#delay()}: never early, and without holding up other messages. */
public interface ISupportsDelayedDelivery {
    Duration maxDeliveryDelay(Address destination);
}

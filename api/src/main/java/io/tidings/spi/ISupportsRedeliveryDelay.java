package io.tidings.spi;

import io.tidings.Address;
import java.time.Duration;
import java.util.List;

/** Tries a message again later, while others flow. */
public interface ISupportsRedeliveryDelay {
    /** The longest delay that {@link #redeliver} takes. */
    Duration maxRedeliveryDelay(Address.Source source);

    /**
     * Replaces each message with its new envelope, in place or as a copy that is safe before the original goes. It
     * comes back to the same source alone, no earlier than its delay, with a {@linkplain Delivery#count() count} of 1,
     * also after a restart. Its partition key stays blocked meanwhile.
     */
    List<Delivery> redeliver(List<Redelivery> redeliveries);
}

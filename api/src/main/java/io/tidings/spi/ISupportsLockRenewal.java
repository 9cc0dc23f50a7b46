package io.tidings.spi;

import io.tidings.Address;
import java.time.Duration;
import java.util.List;

/** Holds a delivery for a limited time, which can be extended. Without this, it is held until its receiver closes. */
public interface ISupportsLockRenewal {
    /** How long a delivery or a renewal holds a message. The core renews after a third of that. */
    Duration lockDuration(Address.Source source);

    /** Extends the leases, and returns the deliveries that were stale. */
    List<Delivery> renewLocks(List<Delivery> deliveries);
}

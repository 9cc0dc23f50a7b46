package io.tidings.memory;

import io.tidings.spi.ISupportsBacklogMove;
import io.tidings.spi.ISupportsDeduplication;
import io.tidings.spi.ISupportsDelayedDelivery;
import io.tidings.spi.ISupportsInspection;
import io.tidings.spi.ISupportsLockRenewal;
import io.tidings.spi.ISupportsOrdering;
import io.tidings.spi.ISupportsPriority;
import io.tidings.spi.ISupportsPush;
import io.tidings.spi.ISupportsScheduling;
import io.tidings.spi.ISupportsTransactions;
import io.tidings.spi.ITransportProvider;

/** The suite on the least that a transport may offer, so that its refusals and the core's fallbacks are run too. */
class BareTransportConformanceTest extends MemoryConformanceTest {
    @Override
    protected ITransportProvider provider() {
        return new AlteredMemory(
                        ISupportsPush.class,
                        ISupportsDelayedDelivery.class,
                        ISupportsScheduling.class,
                        ISupportsLockRenewal.class,
                        ISupportsDeduplication.class,
                        ISupportsOrdering.class,
                        ISupportsPriority.class,
                        ISupportsInspection.class,
                        ISupportsBacklogMove.class,
                        ISupportsTransactions.class)
                .replace("maxMessageSize", (real, arguments) -> 256L * 1024);
    }
}

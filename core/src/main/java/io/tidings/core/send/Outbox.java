package io.tidings.core.send;

import io.tidings.Address;
import io.tidings.DestinationDeclaration;
import io.tidings.SourceStatus;
import io.tidings.core.connection.Connection;
import io.tidings.core.host.Deadline;
import io.tidings.core.host.Environment;
import io.tidings.core.host.IMessageObserver;
import io.tidings.core.host.IMessageObserver.Result;
import io.tidings.core.host.SafeText;
import io.tidings.core.loop.Attempts;
import io.tidings.core.loop.IProcessor;
import io.tidings.core.loop.Lease;
import io.tidings.core.loop.Outcome;
import io.tidings.core.loop.ReceiveLoop;
import io.tidings.spi.ISupportsInspection;
import io.tidings.spi.ISupportsScheduling;
import io.tidings.spi.OutgoingMessage;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;

/**
 * Holds messages in the SQL store on their way to a broker. It is an ordinary queue there, shared by the nodes of one
 * service, so it joins transactions, keeps key order, delays, deduplicates and wakes its consumer like any other. That
 * consumer is the relay below, which never gives a message up.
 */
public final class Outbox {
    private static final Logger LOG = System.getLogger(Outbox.class.getName());
    private static final int RELAY_CONCURRENCY = 8;

    private final Environment environment;
    private final Connection store;
    private final DirectPath broker;
    private final AsyncLanes lanes;
    private final Address.Queue queue;
    private final ReceiveLoop relay;
    private volatile Deadline nextWarning = Deadline.after(Duration.ZERO);

    public Outbox(Environment environment, Connection store, DirectPath broker) {
        this.environment = environment;
        this.store = store;
        this.broker = broker;
        this.lanes = new AsyncLanes(environment, broker::send);
        this.queue = new Address.Queue(
                "tidings.outbox." + environment.requireService("the outbox in the store is kept for each service"));
        DestinationDeclaration declaration = DestinationDeclaration.of(queue).withOrdered(true);
        store.destinations().keep(declaration);
        this.relay = new ReceiveLoop(
                declaration,
                store,
                environment,
                RELAY_CONCURRENCY,
                environment.threads(),
                new Relay(),
                IMessageObserver.NONE);
    }

    public ReceiveLoop relay() {
        return relay;
    }

    /** What waits to be relayed, on all nodes. */
    public List<SourceStatus> inspect() {
        ISupportsInspection inspection = store.require(ISupportsInspection.class, "inspection");
        return store.call(() -> inspection.inspect(Set.of(queue))).stream()
                .filter(status -> status.source().equals(queue))
                .toList();
    }

    /** Stores messages, with the caller's transaction if {@code joined}. */
    public void send(Address destination, List<OutgoingMessage> messages, boolean joined) {
        List<OutgoingMessage> entries =
                messages.stream().map(message -> wrap(destination, message)).toList();
        store.call(joined, () -> {
            store.transport().send(queue, entries);
            return true;
        });
    }

    String schedule(Address destination, OutgoingMessage message, Instant due, boolean joined) {
        return store.call(joined, () -> scheduling().schedule(queue, wrap(destination, message), due));
    }

    boolean cancel(String token, boolean joined) {
        return store.call(joined, () -> scheduling().cancel(token));
    }

    private ISupportsScheduling scheduling() {
        return store.require(ISupportsScheduling.class, "scheduling");
    }

    private OutgoingMessage wrap(Address destination, OutgoingMessage message) {
        return new OutboxEntry(destination, message).wrap(broker.deduplicates(destination));
    }

    private final class Relay implements IProcessor {
        @Override
        public boolean isReady() {
            return broker.connection().connector().isConnected();
        }

        @Override
        public void process(Lease lease) {
            OutboxEntry entry = OutboxEntry.unwrap(lease.delivery().envelope());
            if (entry.message().envelope().partitionKey() != null) {
                // Only the node that stored it need have seen its type, and this one may be the first to use the
                // destination.
                broker.topology().carriesKeys(entry.destination());
            }
            lanes.add(
                    entry.destination(),
                    entry.message(),
                    failure -> lease.settle(
                            failure == null ? Outcome.COMPLETE : retry(lease, entry.destination(), failure)));
        }

        private Outcome retry(Lease lease, Address destination, Throwable failure) {
            if (nextWarning.hasPassed()) {
                nextWarning = Deadline.after(environment.waitTimeout());
                LOG.log(
                        Level.WARNING,
                        "Messages for " + destination + " stay in the outbox, and will be tried again. "
                                + SafeText.describe(failure));
            }
            Attempts attempts = Attempts.of(lease.delivery());
            Duration delay = broker.connection().connector().backoff().after(attempts.current());
            return new Outcome.Redeliver(attempts.afterFailure(), delay, Result.RETRIED);
        }
    }
}

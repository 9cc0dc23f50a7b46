package io.tidings.core.admin;

import io.tidings.Address;
import io.tidings.ConsumerStatus;
import io.tidings.DestinationDeclaration;
import io.tidings.IMessageAdmin;
import io.tidings.SourceStatus;
import io.tidings.core.connection.Connection;
import io.tidings.core.dispatch.Consumers;
import io.tidings.core.host.Deadline;
import io.tidings.core.host.Environment;
import io.tidings.core.host.IMessageObserver;
import io.tidings.core.loop.Lease;
import io.tidings.core.loop.Outcome;
import io.tidings.core.loop.PullSource;
import io.tidings.core.loop.ReceiveLoop;
import io.tidings.core.send.DirectPath;
import io.tidings.spi.ISupportsBacklogMove;
import io.tidings.spi.ISupportsInspection;
import io.tidings.spi.ISupportsProvisioning;
import io.tidings.spi.OutgoingMessage;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Collections;
import java.util.List;

/** Reports on sources and consumers, and steers them. */
public final class MessageAdmin implements IMessageAdmin {
    private static final Logger LOG = System.getLogger(MessageAdmin.class.getName());
    private static final Duration REPORT_EVERY = Duration.ofHours(1);
    private static final Duration MOVE_WAIT = Duration.ofSeconds(5);
    private static final int MOVE_BATCH = 500;

    private final Environment environment;
    private final Connection connection;
    private final Consumers consumers;
    private final DirectPath direct;
    private final Duration idleAfter;

    public MessageAdmin(Environment environment, Connection connection, Consumers consumers, DirectPath direct) {
        this.environment = environment;
        this.connection = connection;
        this.consumers = consumers;
        this.direct = direct;
        this.idleAfter = environment
                .settings()
                .positiveDuration("idle-subscription-after")
                .orElse(Duration.ofDays(1));
    }

    /** Logs idle subscriptions from time to time, until the core's threads stop. */
    @SuppressWarnings("FutureReturnValueIgnored") // never cancelled
    public void start() {
        if (connection.transport() instanceof ISupportsInspection) {
            environment.threads().every(Collections.min(List.of(idleAfter, REPORT_EVERY)), this::reportIdle);
        }
    }

    @Override
    public List<ConsumerStatus> consumers() {
        return consumers.statuses();
    }

    @Override
    public void pause(Address.Source source) {
        loopOf(source).setPaused(true);
    }

    @Override
    public void resume(Address.Source source) {
        loopOf(source).setPaused(false);
    }

    @Override
    public List<SourceStatus> sources() {
        ISupportsInspection inspection = connection.require(ISupportsInspection.class, "inspection");
        return connection.call(
                () -> inspection.inspect(connection.destinations().knownSources()));
    }

    @Override
    public List<SourceStatus> idleSubscriptions(Duration idleFor) {
        return sources().stream()
                .filter(status -> status.source() instanceof Address.Subscription)
                .filter(status -> status.idleFor() != null
                        && !status.idleFor().isZero()
                        && status.idleFor().compareTo(idleFor) >= 0)
                .toList();
    }

    @Override
    public long moveBacklog(Address.Source from, Address.Source to) {
        if (from.equals(to)) {
            throw new IllegalArgumentException("The backlog of " + from + " cannot be moved to itself.");
        }
        // A misspelt target must not be created, and then keep the backlog where nobody looks.
        connection.run(() -> connection.destinations().requireExisting(from, to));
        return connection
                .capability(ISupportsBacklogMove.class)
                .map(mover -> connection.call(() -> mover.moveBacklog(from, to)))
                .orElseGet(() -> resend(from, to));
    }

    @Override
    public void deleteSubscription(Address.Subscription subscription) {
        if (consumers.loopOf(subscription).isPresent()) {
            throw new IllegalStateException(
                    "This node consumes " + subscription + ", and would declare it again. Remove its handlers first.");
        }
        ISupportsProvisioning provisioning = connection.require(ISupportsProvisioning.class, "deleting a subscription");
        connection.destinations().withdraw(subscription);
        connection.run(() -> provisioning.delete(subscription));
    }

    private long resend(Address.Source from, Address.Source to) {
        PullSource source =
                new PullSource(DestinationDeclaration.of(from), connection, environment, IMessageObserver.NONE);
        long moved = 0;
        try {
            for (List<Lease> batch = take(source); !batch.isEmpty(); batch = take(source)) {
                direct.send(
                        to,
                        batch.stream()
                                .map(lease ->
                                        OutgoingMessage.of(lease.delivery().envelope()))
                                .toList());
                batch.forEach(lease -> lease.settle(Outcome.COMPLETE));
                moved += batch.size();
            }
            return moved;
        } finally {
            source.close(Deadline.after(environment.waitTimeout()));
        }
    }

    private static List<Lease> take(PullSource source) {
        return source.take(MOVE_BATCH, Deadline.after(MOVE_WAIT));
    }

    private void reportIdle() {
        if (connection.connector().isConnected()) {
            idleSubscriptions(idleAfter)
                    .forEach(status -> LOG.log(
                            Level.WARNING,
                            "Nobody has consumed " + status.source() + " for "
                                    + status.idleFor() + ", and " + status.backlog()
                                    + " message(s) wait in it. If its bean was renamed or removed, move"
                                    + " the backlog or delete it through IMessageAdmin."));
        }
    }

    private ReceiveLoop loopOf(Address.Source source) {
        return consumers
                .loopOf(source)
                .orElseThrow(() -> new IllegalArgumentException("This node does not consume " + source + "."));
    }
}

package io.tidings.rabbitmq;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.ShutdownSignalException;
import io.tidings.Address;
import io.tidings.DestinationNotFoundException;
import io.tidings.MessagingException;
import io.tidings.rabbitmq.ConfirmedChannel.Batch;
import io.tidings.rabbitmq.ConfirmedChannel.Publication;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Publishes persistent, mandatory messages and waits for their confirms. Each target has its own channel, because the
 * broker refuses a message by closing the channel, and that must not fail the sends to other targets.
 */
final class Publisher {
    private static final int KEPT_CHANNELS = 128;
    private static final Duration WATCH_PERIOD = Duration.ofMillis(500);

    private final Connections connections;
    private final Delays delays;
    private final Threads threads;
    private final AtomicBoolean watching = new AtomicBoolean();
    private final ConcurrentHashMap<Target, Lane> lanes = new ConcurrentHashMap<>();

    /** {@code users} changes only within the map's own lock on the entry. */
    private static final class Lane {
        private volatile @Nullable ConfirmedChannel channel;
        private int users;

        synchronized ConfirmedChannel open(Link link) throws IOException {
            ConfirmedChannel current = channel;
            if (current == null || !current.isOpen()) {
                current = new ConfirmedChannel(link);
                channel = current;
            }
            return current;
        }
    }

    Publisher(Connections connections, Delays delays, Threads threads) {
        this.connections = connections;
        this.delays = delays;
        this.threads = threads;
    }

    /** Whether a publish stands a chance now. What can do without one should not wait for a blocked broker. */
    boolean isReady() {
        return connections.canPublish();
    }

    /**
     * Returns once the broker has confirmed all, with the number that an exchange had no queue for.
     *
     * @param owner what is reported as missing if the target is
     */
    int publish(Address owner, Target target, List<Parcel> parcels) {
        if (parcels.isEmpty()) {
            return 0;
        }
        Link link = connections.publishing();
        link.awaitUnblocked(connections.patience());
        // Whoever reads a side queue to its end relies on the order of arrival.
        boolean prioritized = !Names.isSideQueue(target);
        int delayed = 0;
        List<Publication> publications = new ArrayList<>(parcels.size());
        for (Parcel parcel : parcels) {
            WireFormat.Message message = WireFormat.encode(parcel, prioritized, link.maxFrameSize());
            Target.Route route = target.route();
            if (!parcel.delay().isZero()) {
                route = delays.route(
                        target, parcel.delay(), message.properties().getPriority());
                delayed++;
            }
            publications.add(new Publication(route, message));
        }
        Batch batch = publish(link, target, publications);
        if (batch.stored == parcels.size()) {
            return 0;
        }
        if (delayed > 0) {
            delays.forget();
        }
        // Only a message that went straight to a topic may have found no queue.
        int mayBeDiscarded = target.isQueue() ? 0 : parcels.size() - delayed;
        if (batch.stored + batch.unroutable == parcels.size() && batch.unroutable <= mayBeDiscarded) {
            return batch.unroutable;
        }
        throw failure(link, batch, owner, delayed > 0);
    }

    private Batch publish(Link link, Target target, List<Publication> publications) {
        Lane lane = enter(target);
        try {
            return lane.open(link).publish(publications, connections.patience());
        } catch (IOException | ShutdownSignalException e) {
            throw Failures.translate(e, "open a channel", null);
        } catch (InterruptedException e) {
            throw Failures.interrupted(e);
        } finally {
            leave(link, target, lane);
        }
    }

    private static MessagingException failure(Link link, Batch batch, Address owner, boolean delayed) {
        Exception cause = batch.failure;
        int code = Failures.refusalCode(cause);
        boolean missing = code == AMQP.NOT_FOUND || (cause == null && batch.rejected == 0);
        if (missing && batch.stored == 0 && !delayed) {
            return new DestinationNotFoundException(owner, cause);
        } else if (cause != null && (batch.written == 0 || code != 0)) {
            return Failures.translate(cause, "take a message for " + owner, null);
        }
        String reason = cause != null
                ? Failures.describe(cause)
                : missing ? "a queue on the way does not exist" : "it rejected one, as it does when a queue is full";
        return new MessagingException(
                "RabbitMQ did not confirm all messages for %s: %s. Some may be stored.%s"
                        .formatted(owner, reason, link.alarmNote()),
                cause);
    }

    private Lane enter(Target target) {
        if (!watching.get() && watching.compareAndSet(false, true)) {
            var _ = threads.every(WATCH_PERIOD, () -> lanes.values().forEach(this::watch));
        }
        return lanes.compute(target, (key, known) -> {
            Lane lane = known == null ? new Lane() : known;
            lane.users++;
            return lane;
        });
    }

    /** Closes the lane if there are too many, as there are when each reply goes to another topic. */
    private void leave(Link link, Target target, Lane lane) {
        boolean crowded = lanes.size() > KEPT_CHANNELS && !link.isBlocked();
        if (lanes.compute(target, (key, same) -> --lane.users == 0 && crowded ? null : lane) == null) {
            Optional.ofNullable(lane.channel).ifPresent(ConfirmedChannel::close);
        }
    }

    private void watch(Lane lane) {
        ConfirmedChannel channel = lane.channel;
        if (channel != null) {
            channel.severIfStuck(connections.patience());
        }
    }
}

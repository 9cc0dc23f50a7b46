package io.tidings.core.loop;

import io.tidings.TransportUnavailableException;
import io.tidings.core.connection.Connection;
import io.tidings.core.host.IMessageObserver.Result;
import io.tidings.core.host.SafeText;
import io.tidings.spi.Delivery;
import io.tidings.spi.ISupportsDeadLetter;
import io.tidings.spi.ISupportsRedeliveryDelay;
import io.tidings.spi.Parking;
import io.tidings.spi.Redelivery;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.stream.Collectors;

/** Turns outcomes into calls to the transport. Whatever fails here, the message stays in its source. */
final class Recorder {
    private static final Logger LOG = System.getLogger(Recorder.class.getName());
    private static final Duration PARK_AGAIN_AFTER = Duration.ofSeconds(5);

    private final Connection connection;

    Recorder(Connection connection) {
        this.connection = connection;
    }

    /** Records leases whose outcomes are of one kind, and reports each lease once, with what became of it. */
    void record(List<Lease> leases, BiConsumer<List<Lease>, Result> report) {
        Set<Delivery> stale;
        try {
            stale = identitySet(apply(leases));
        } catch (RuntimeException | Error e) {
            recover(leases, e, report);
            return;
        }
        Outcome kind = leases.get(0).outcome();
        if (stale.isEmpty() && kind.envelope() == null) {
            report.accept(leases, kind.result());
            return;
        }
        if (!stale.isEmpty() && !(kind instanceof Outcome.Release)) {
            LOG.log(
                    Level.WARNING,
                    stale.size() + " message(s) of " + leases.get(0).delivery().source()
                            + " were no longer held when they were settled, and may be handled again.");
        }
        leases.stream()
                .collect(Collectors.groupingBy(lease -> stale.contains(lease.delivery())
                        ? Result.LOST
                        : lease.outcome().result()))
                .forEach((result, alike) -> report.accept(alike, result));
    }

    static List<Delivery> deliveries(List<Lease> leases) {
        List<Delivery> deliveries = new ArrayList<>(leases.size());
        leases.forEach(lease -> deliveries.add(lease.delivery()));
        return deliveries;
    }

    static Set<Delivery> identitySet(List<Delivery> deliveries) {
        Set<Delivery> set = Collections.newSetFromMap(new IdentityHashMap<>(deliveries.size()));
        set.addAll(deliveries);
        return set;
    }

    private List<Delivery> apply(List<Lease> leases) {
        Outcome kind = leases.get(0).outcome();
        if (kind instanceof Outcome.Committed) {
            return List.of();
        }
        if (kind instanceof Outcome.Release) {
            // Not worth waiting out an outage for: closing the receiver or the lease's end gives them back too.
            return connection.outsideTransaction(() -> connection.transport().abandon(deliveries(leases)));
        }
        if (kind instanceof Outcome.Redeliver) {
            return redeliver(map(
                    leases,
                    Outcome.Redeliver.class,
                    (delivery, retry) -> new Redelivery(delivery, retry.envelope(), retry.delay())));
        }
        if (kind instanceof Outcome.Park) {
            ISupportsDeadLetter sink = connection.require(ISupportsDeadLetter.class, "dead letters");
            List<Parking> parkings =
                    map(leases, Outcome.Park.class, (delivery, park) -> new Parking(delivery, park.envelope()));
            return connection.call(() -> sink.deadLetter(parkings));
        }
        if (kind instanceof Outcome.Forward) {
            leases.forEach(lease -> ((Outcome.Forward) lease.outcome()).store().run());
        }
        return connection.call(() -> connection.transport().complete(deliveries(leases)));
    }

    private List<Delivery> redeliver(List<Redelivery> redeliveries) {
        ISupportsRedeliveryDelay transport = connection.require(ISupportsRedeliveryDelay.class, "retries");
        return connection.call(() -> transport.redeliver(redeliveries));
    }

    private void recover(List<Lease> leases, Throwable failure, BiConsumer<List<Lease>, Result> report) {
        Lease first = leases.get(0);
        boolean refused = first.outcome().envelope() != null && !(failure instanceof TransportUnavailableException);
        if (refused && leases.size() > 1) {
            leases.forEach(lease -> record(List.of(lease), report)); // the fault may lie with one message
            return;
        }
        LOG.log(
                Level.WARNING,
                "Settling the " + first + (leases.size() > 1 ? " and " + (leases.size() - 1) + " more" : "")
                        + " failed, so it stays and will be delivered again. " + SafeText.describe(failure));
        if (!refused || !postpone(first)) {
            leases.forEach(lease -> lease.intake.retire()); // closing it frees what it holds
        }
        report.accept(leases, Result.LOST);
    }

    /** Keeps a message that cannot be parked from coming straight back. */
    private boolean postpone(Lease lease) {
        try {
            redeliver(List.of(new Redelivery(
                    lease.delivery(), Attempts.of(lease.delivery()).afterFailure(), PARK_AGAIN_AFTER)));
            return true;
        } catch (RuntimeException e) {
            LOG.log(Level.DEBUG, () -> "Postponing the " + lease + " failed too. " + SafeText.describe(e));
            return false;
        }
    }

    private static <O extends Outcome, T> List<T> map(
            List<Lease> leases, Class<O> kind, BiFunction<Delivery, O, T> mapping) {
        return leases.stream()
                .map(lease -> mapping.apply(lease.delivery(), kind.cast(lease.outcome())))
                .toList();
    }
}

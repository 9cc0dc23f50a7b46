package io.tidings.cdi.telemetry;

import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.metrics.BatchCallback;
import io.opentelemetry.api.metrics.Meter;
import io.opentelemetry.api.metrics.ObservableDoubleMeasurement;
import io.opentelemetry.api.metrics.ObservableLongMeasurement;
import io.tidings.Address;
import io.tidings.MessagingException;
import io.tidings.SourceStatus;
import io.tidings.core.Messaging;
import io.tidings.core.connection.Connection;
import io.tidings.spi.ISupportsInspection;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** Gauges of what each source holds. The transport is asked once for each collection, and never between them. */
final class Backlogs implements AutoCloseable {
    private static final Logger LOG = System.getLogger(Backlogs.class.getName());

    private final Conventions conventions;
    private final ObservableLongMeasurement size;
    private final ObservableDoubleMeasurement age;
    private final ObservableLongMeasurement deadLetters;
    private final BatchCallback registration;

    Backlogs(Meter meter, Conventions conventions, Messaging messaging) {
        this.conventions = conventions;
        size = messages(meter, "tidings.messaging.backlog.size", "Messages not yet completed or parked.");
        deadLetters = messages(meter, "tidings.messaging.dead_letters", "Dead letters that are kept.");
        age = meter.gaugeBuilder("tidings.messaging.backlog.age")
                .setUnit("s")
                .setDescription("How long the oldest due message has waited.")
                .buildObserver();
        registration = meter.batchCallback(() -> collect(messaging.connections()), size, age, deadLetters);
    }

    @Override
    public void close() {
        registration.close();
    }

    /** Of a separate store, only the outbox is this application's. */
    private void collect(List<Connection> connections) {
        inspect(connections.get(0)).forEach(this::record);
        for (Connection store : connections.subList(1, connections.size())) {
            Set<Address.Source> own = store.destinations().knownSources();
            inspect(store).stream()
                    .filter(status -> own.contains(status.source()))
                    .forEach(this::record);
        }
    }

    /** Does not wait out an outage, as other calls to a transport do, since that would hold up all other metrics. */
    private static List<SourceStatus> inspect(Connection connection) {
        try {
            return connection
                    .capability(ISupportsInspection.class)
                    .filter(inspection -> connection.connector().isConnected())
                    .map(inspection -> connection.outsideTransaction(
                            () -> inspection.inspect(connection.destinations().knownSources())))
                    .orElse(List.of());
        } catch (MessagingException e) {
            LOG.log(Level.DEBUG, "The backlog gauges miss one collection.", e);
            return List.of();
        }
    }

    private void record(SourceStatus status) {
        Attributes source = conventions.of(status.source());
        size.record(status.backlog(), source);
        deadLetters.record(status.deadLetters(), source);
        Duration oldest = status.backlog() == 0 ? Duration.ZERO : status.oldestAge();
        if (oldest != null) {
            age.record(oldest.toMillis() / 1e3, source);
        }
    }

    private static ObservableLongMeasurement messages(Meter meter, String name, String description) {
        return meter.gaugeBuilder(name)
                .setUnit("{message}")
                .setDescription(description)
                .ofLongs()
                .buildObserver();
    }
}

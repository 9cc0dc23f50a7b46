package io.tidings.cdi.telemetry;

import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.metrics.BatchCallback;
import io.opentelemetry.api.metrics.Meter;
import io.opentelemetry.api.metrics.ObservableDoubleMeasurement;
import io.opentelemetry.api.metrics.ObservableLongMeasurement;
import io.tidings.IMessageAdmin;
import io.tidings.MessagingException;
import io.tidings.SourceStatus;
import io.tidings.core.connection.Connection;
import io.tidings.spi.ISupportsInspection;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;

/** Gauges of what each source holds. The transport is asked once for each collection, and never between them. */
final class Backlogs implements AutoCloseable {
    private static final Logger LOG = System.getLogger(Backlogs.class.getName());

    private final Conventions conventions;
    private final Connection transport;
    private final ObservableLongMeasurement size;
    private final ObservableDoubleMeasurement age;
    private final ObservableLongMeasurement deadLetters;
    private final BatchCallback registration;

    Backlogs(Meter meter, Conventions conventions, Connection transport) {
        this.conventions = conventions;
        this.transport = transport;
        size = messages(meter, "tidings.messaging.backlog.size", "Messages not yet completed or parked.");
        deadLetters = messages(meter, "tidings.messaging.dead_letters", "Dead letters that are kept.");
        age = meter.gaugeBuilder("tidings.messaging.backlog.age")
                .setUnit("s")
                .setDescription("How long the oldest due message has waited.")
                .buildObserver();
        registration = meter.batchCallback(this::collect, size, age, deadLetters);
    }

    @Override
    public void close() {
        registration.close();
    }

    /** Unlike {@link IMessageAdmin#sources}, this does not wait out an outage, which would hold up all other metrics. */
    private void collect() {
        if (!transport.connector().isConnected()) {
            return;
        }
        ISupportsInspection inspection = transport.require(ISupportsInspection.class, "inspection");
        try {
            transport
                    .outsideTransaction(
                            () -> inspection.inspect(transport.destinations().knownSources()))
                    .forEach(this::record);
        } catch (MessagingException e) {
            LOG.log(Level.DEBUG, "The backlog gauges miss one collection.", e);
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

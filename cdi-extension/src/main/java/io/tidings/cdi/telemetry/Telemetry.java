package io.tidings.cdi.telemetry;

import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.metrics.Meter;
import io.opentelemetry.api.metrics.MeterProvider;
import io.opentelemetry.api.trace.TracerProvider;
import io.tidings.core.Messaging;
import io.tidings.core.host.IMessageObserver;
import jakarta.annotation.PreDestroy;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.Instance;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Inject;
import org.jspecify.annotations.Nullable;

/** Offers the core an observer, if the application has an OpenTelemetry that records anything. */
@ApplicationScoped
public class Telemetry {
    private static final String SCOPE = "io.tidings";

    @Inject
    Instance<OpenTelemetry> openTelemetry;

    @Inject
    Instance<Messaging> core;

    private volatile @Nullable Backlogs backlogs;

    @Produces
    IMessageObserver observer() {
        if (!openTelemetry.isResolvable()) {
            return IMessageObserver.NONE;
        }
        OpenTelemetry telemetry = openTelemetry.get();
        if (TracerProvider.noop().equals(telemetry.getTracerProvider())
                && MeterProvider.noop().equals(telemetry.getMeterProvider())) {
            return IMessageObserver.NONE;
        }
        Messaging messaging = core.get();
        Conventions conventions = new Conventions(messaging.connections().get(0).name());
        Meter meter = telemetry.getMeter(SCOPE);
        backlogs = new Backlogs(meter, conventions, messaging);
        return new TelemetryObserver(new Spans(telemetry.getTracer(SCOPE)), meter, conventions);
    }

    /** A server's OpenTelemetry can outlive the application, and must not hold on to it. */
    @PreDestroy
    void close() {
        Backlogs registered = backlogs;
        if (registered != null) {
            registered.close();
        }
    }
}

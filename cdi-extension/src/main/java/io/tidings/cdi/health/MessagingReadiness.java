package io.tidings.cdi.health;

import static java.util.Objects.requireNonNullElse;

import io.tidings.ConsumerStatus;
import io.tidings.core.Messaging;
import io.tidings.core.connection.Connection;
import io.tidings.jobs.JobWorkerStatus;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.util.Locale;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.HealthCheckResponseBuilder;
import org.eclipse.microprofile.health.Readiness;

/** Up while every transport is connected and every consumer and job type runs or was paused on purpose. It does no I/O. */
@Readiness
@ApplicationScoped
public class MessagingReadiness implements HealthCheck {
    @Inject
    Messaging messaging;

    @Override
    public HealthCheckResponse call() {
        HealthCheckResponseBuilder response =
                HealthCheckResponse.named("tidings").up();
        for (Connection connection : messaging.connections()) {
            String problem = connection.connector().problem();
            response.withData(connection.name(), requireNonNullElse(problem, "connected"));
            if (problem != null) {
                response.down();
            }
        }
        for (ConsumerStatus consumer : messaging.admin().consumers()) {
            boolean well =
                    consumer.state() == ConsumerStatus.State.RUNNING || consumer.state() == ConsumerStatus.State.PAUSED;
            response.withData(consumer.source().toString(), well ? stateOf(consumer) : troubleOf(consumer));
            if (!well) {
                response.down();
            }
        }
        for (JobWorkerStatus job : messaging.jobs().worker().status()) {
            response.withData(
                    "job '" + job.type() + "'", requireNonNullElse(job.problem(), job.paused() ? "paused" : "running"));
            if (job.problem() != null) {
                response.down();
            }
        }
        return response.build();
    }

    private static String stateOf(ConsumerStatus consumer) {
        return consumer.state().name().toLowerCase(Locale.ROOT);
    }

    private static String troubleOf(ConsumerStatus consumer) {
        return stateOf(consumer) + " (" + String.join(", ", consumer.handlers()) + ")"
                + (consumer.problem() == null ? "" : ": " + consumer.problem());
    }
}

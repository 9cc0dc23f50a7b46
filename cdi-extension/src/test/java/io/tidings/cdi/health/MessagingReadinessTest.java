package io.tidings.cdi.health;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidings.Address;
import io.tidings.IMessageAdmin;
import io.tidings.Incoming;
import io.tidings.SendOptions;
import io.tidings.cdi.Application;
import io.tidings.cdi.Order;
import io.tidings.core.Messaging;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.Map;
import java.util.concurrent.Semaphore;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class MessagingReadinessTest {
    private static final Address.Queue ORDERS = new Address.Queue("orders");

    @RegisterExtension
    final Application application = new Application().set("stuck-after", "200ms");

    @ApplicationScoped
    static class Packer {
        private final Semaphore boxes = new Semaphore(0);

        void pack(@Incoming(queue = "orders") Order order) throws InterruptedException {
            boxes.acquire();
        }

        void bringBox() {
            boxes.release();
        }
    }

    @Test
    void aHandlerThatHangsIsNamedUntilItReturns() {
        application.start(Packer.class);
        assertThat(awaitStatus(HealthCheckResponse.Status.UP))
                .isEqualTo(Map.of("memory transport", "connected", "queue 'orders'", "running"));

        application.queue().enqueue(new Order("1"), SendOptions.defaults().withDestination("orders"));

        assertThat(awaitStatus(HealthCheckResponse.Status.DOWN).get("queue 'orders'"))
                .asString()
                .startsWith("stuck (Packer.pack(Order)): ");
        application.get(Packer.class).bringBox();
        awaitStatus(HealthCheckResponse.Status.UP);
    }

    @Test
    void aPausedConsumerIsShownAndStillReady() {
        application.start(Packer.class).get(IMessageAdmin.class).pause(ORDERS);

        assertThat(awaitStatus(HealthCheckResponse.Status.UP)).containsEntry("queue 'orders'", "paused");
    }

    @Test
    void aTransportThatIsNotConnectedIsNamed() {
        application.start().get(Messaging.class).close();

        assertThat(awaitStatus(HealthCheckResponse.Status.DOWN).get("memory transport"))
                .asString()
                .contains("stopped");
    }

    private Map<String, Object> awaitStatus(HealthCheckResponse.Status status) {
        HealthCheck check = application.get(HealthCheck.class, Readiness.Literal.INSTANCE);
        return Application.eventually(check::call, response -> response.getStatus() == status)
                .getData()
                .orElseThrow();
    }
}

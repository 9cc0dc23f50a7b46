package io.tidings.servers.app.startup;

import io.tidings.IPubSub;
import io.tidings.servers.app.common.Effects;
import io.tidings.servers.app.startup.Mail.Opened;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Startup;
import java.time.Duration;

@ApplicationScoped
public class SlowStart {
    void warmUp(@Observes Startup startup, IPubSub pubSub, Effects effects) throws InterruptedException {
        pubSub.publish(new Opened());
        Thread.sleep(Duration.ofSeconds(10).toMillis());
        effects.add("startup", "warm");
    }
}

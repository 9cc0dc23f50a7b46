package io.tidings.servers.app.redeploy;

import io.tidings.Incoming;
import io.tidings.servers.app.common.Effects;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import org.eclipse.microprofile.config.inject.ConfigProperty;

@ApplicationScoped
public class TickSink {
    @Inject
    @ConfigProperty(name = "ticker.version")
    String version;

    void count(@Incoming Tick tick, Effects effects) {
        effects.add("version", version);
        effects.add("tick", tick.number());
    }
}

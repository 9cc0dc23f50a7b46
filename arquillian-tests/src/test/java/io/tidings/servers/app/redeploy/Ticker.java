package io.tidings.servers.app.redeploy;

import io.tidings.IQueue;
import io.tidings.Incoming;
import io.tidings.servers.app.common.Effects;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import org.eclipse.microprofile.config.inject.ConfigProperty;

public final class Ticker {
    private Ticker() {}

    public record Tick(String number) {}

    @ApplicationScoped
    public static class Source {
        @Inject
        IQueue queue;

        public void tick(String number) {
            queue.enqueue(new Tick(number));
        }
    }

    @ApplicationScoped
    public static class Sink {
        @Inject
        @ConfigProperty(name = "ticker.version")
        String version;

        void count(@Incoming Tick tick, Effects effects) {
            effects.add("version", version);
            effects.add("tick", tick.number());
        }
    }
}

package io.tidings.servers.app.stock;

import io.tidings.IPubSub;
import io.tidings.Incoming;
import io.tidings.servers.app.common.Effects;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.transaction.Transactional;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** Announces and notes deliveries, under the name of whichever application it is in. */
@ApplicationScoped
public class Stock {
    public record Restocked(String item) {}

    @Inject
    IPubSub pubSub;

    @Inject
    @ConfigProperty(name = "stock.keeper")
    String keeper;

    @Transactional
    public void restock(String item) {
        pubSub.publish(new Restocked(item));
    }

    @Transactional
    public void note(@Incoming Restocked event, Effects effects) {
        effects.add(event.item(), keeper);
    }
}

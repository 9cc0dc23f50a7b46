package io.tidings.servers.app.stock;

import io.tidings.IPubSub;
import io.tidings.servers.app.stock.Stock.Restocked;
import jakarta.annotation.PostConstruct;
import jakarta.ejb.Singleton;
import jakarta.ejb.Startup;
import jakarta.inject.Inject;
import org.eclipse.microprofile.config.inject.ConfigProperty;

@Singleton
@Startup
public class Opening {
    @Inject
    IPubSub pubSub;

    @Inject
    @ConfigProperty(name = "stock.keeper")
    String keeper;

    @PostConstruct
    void open() {
        pubSub.publish(new Restocked("opening of " + keeper));
    }
}

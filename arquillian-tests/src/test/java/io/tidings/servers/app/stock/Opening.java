package io.tidings.servers.app.stock;

import io.tidings.IPubSub;
import io.tidings.servers.app.stock.Stock.Restocked;
import jakarta.annotation.PostConstruct;
import jakarta.ejb.Singleton;
import jakarta.ejb.Startup;
import jakarta.inject.Inject;

@Singleton
@Startup
public class Opening {
    @Inject
    IPubSub pubSub;

    @PostConstruct
    void open() {
        pubSub.publish(new Restocked("opening"));
    }
}

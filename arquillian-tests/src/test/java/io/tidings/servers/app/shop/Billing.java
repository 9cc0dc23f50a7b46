package io.tidings.servers.app.shop;

import io.tidings.IPubSub;
import io.tidings.Incoming;
import io.tidings.servers.app.common.Effects;
import io.tidings.servers.app.shop.Messages.Invoiced;
import io.tidings.servers.app.shop.Messages.Submitted;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import jakarta.transaction.Transactional;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;

@ApplicationScoped
public class Billing {
    /** Its handler commits and then hangs, so that a broker is never told. */
    public static final String UNACKNOWLEDGED = "unacknowledged";

    /** Its handler does all its work and then throws, every time. */
    public static final String UNBILLABLE = "unbillable";

    @PersistenceContext
    EntityManager entities;

    @Transactional
    void charge(@Incoming Submitted event, IPubSub pubSub, Effects effects) throws IOException {
        Purchase purchase = entities.find(Purchase.class, event.purchase());
        if (purchase == null) {
            effects.add("phantom", event.purchase());
            return;
        }
        entities.persist(new Invoice(purchase));
        entities.flush();
        if (event.purchase().startsWith("bulk")) {
            return;
        }
        pubSub.publish(new Invoiced(event.purchase()));
        if (event.purchase().equals(UNBILLABLE)) {
            throw new IOException("The bank is closed");
        }
        if (event.purchase().equals(UNACKNOWLEDGED)) {
            AfterCommit.run(() -> new CompletableFuture<Void>().join());
        }
    }
}

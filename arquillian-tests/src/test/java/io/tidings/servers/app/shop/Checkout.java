package io.tidings.servers.app.shop;

import io.tidings.IPubSub;
import io.tidings.IQueue;
import io.tidings.jobs.IJobClient;
import io.tidings.servers.app.shop.Messages.Pack;
import io.tidings.servers.app.shop.Messages.Submitted;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import jakarta.transaction.Transactional;

@ApplicationScoped
public class Checkout {
    @PersistenceContext
    EntityManager entities;

    @Inject
    IPubSub pubSub;

    @Inject
    IQueue queue;

    @Inject
    IJobClient jobs;

    @Transactional
    public String submit(String id) {
        entities.persist(new Purchase(id));
        return pubSub.publish(new Submitted(id));
    }

    @Transactional
    public void submitAndPack(String id) {
        submit(id);
        pack(id);
    }

    @Transactional
    public void submitAndPackThenThrow(String id) {
        submitAndPack(id);
        entities.flush();
        throw new IllegalStateException("The card was declined");
    }

    @Transactional
    public void submitThenHalt(String id) {
        AfterCommit.run(() -> Runtime.getRuntime().halt(9));
        submit(id);
    }

    public void pack(String id) {
        queue.enqueue(new Pack(id));
        jobs.submit(Receipt.class, id);
    }
}

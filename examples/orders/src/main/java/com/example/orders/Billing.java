package com.example.orders;

import io.tidings.Incoming;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import jakarta.transaction.Transactional;

@ApplicationScoped
public class Billing {
    @PersistenceContext
    EntityManager entities;

    /** The invoice commits together with the acknowledgement, so each order gets exactly one. */
    @Transactional
    void charge(@Incoming OrderSubmitted order, Journal journal) {
        entities.persist(new Invoice(order.orderId(), order.total()));
        journal.note("Billing invoiced " + order.orderId() + " for " + order.total());
    }
}

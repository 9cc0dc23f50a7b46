package com.example.orders;

import io.tidings.Incoming;
import jakarta.enterprise.context.ApplicationScoped;

/** Gets every order too: each bean has a subscription of its own. */
@ApplicationScoped
public class Shipping {
    /** Parameters after the message are injected. If this throws, it is tried again later, and Billing is not. */
    void ship(@Incoming OrderSubmitted order, Courier courier, Journal journal) {
        journal.note("Shipping asks the courier about " + order.orderId());
        courier.book(order.orderId(), order.address());
        journal.note("Shipping booked " + order.orderId() + " to " + order.address());
    }
}

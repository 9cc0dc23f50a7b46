package io.tidings.docs.examples.testing;

import io.tidings.IPubSub;
import io.tidings.Incoming;
import jakarta.enterprise.context.ApplicationScoped;

@ApplicationScoped
class Billing {
    record OrderSubmitted(String orderId) {}

    record InvoiceOpened(String orderId) {}

    void charge(@Incoming OrderSubmitted order, IPubSub pubSub) {
        if (order.orderId().equals("declined")) {
            throw new IllegalStateException("The card was declined.");
        }
        pubSub.publish(new InvoiceOpened(order.orderId()));
    }
}

package io.tidings.docs.examples;

import io.tidings.IPubSub;
import io.tidings.Incoming;
import io.tidings.PartitionKey;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import jakarta.transaction.Transactional;
import java.math.BigDecimal;

/** The code of the README, and of the page on transactions, which continues it. */
@SuppressWarnings("ClassCanBeStatic") // the manual shows them as top-level classes
class FrontPageExamples {
    public record OrderSubmitted(@PartitionKey String orderId, BigDecimal total) {}

    @ApplicationScoped
    public class Checkout {
        @Inject
        IPubSub pubSub;

        @PersistenceContext
        EntityManager entities;

        @Transactional
        public void submit(Order order) {
            entities.persist(order);
            pubSub.publish(new OrderSubmitted(order.id(), order.total()));
        }
    }

    @ApplicationScoped
    public class Billing {
        @Transactional
        void charge(@Incoming OrderSubmitted event, Invoices invoices) {
            invoices.open(event.orderId(), event.total());
        }
    }

    @Transactional
    void charge(@Incoming OrderSubmitted event, Invoices invoices, IPubSub pubSub) {
        invoices.open(event.orderId(), event.total());
        pubSub.publish(new OrderInvoiced(event.orderId()));
    }

    record OrderInvoiced(String orderId) {}

    public interface Order {
        String id();

        BigDecimal total();
    }

    interface Invoices {
        void open(String orderId, BigDecimal total);
    }
}

package com.example.orders;

import io.tidings.IPubSub;
import io.tidings.jobs.IJobClient;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import jakarta.transaction.Transactional;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Positive;
import jakarta.ws.rs.ClientErrorException;
import jakarta.ws.rs.FormParam;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response.Status;
import java.math.BigDecimal;

@Path("orders")
@ApplicationScoped
public class Checkout {
    private static final BigDecimal CREDIT_LIMIT = new BigDecimal("1000");

    @PersistenceContext
    EntityManager entities;

    @Inject
    IPubSub pubSub;

    @Inject
    IJobClient jobs;

    /** The order, its event and its job commit together. If the payment is declined, none of them has happened. */
    @POST
    @Transactional
    public void submit(
            @FormParam("id") @NotBlank String id,
            @FormParam("address") @NotBlank String address,
            @FormParam("total") @NotNull @Positive BigDecimal total) {
        entities.persist(new PurchaseOrder(id, total));
        pubSub.publish(new OrderSubmitted(id, address, total));
        jobs.submit(SendReceipt.class, id);
        if (total.compareTo(CREDIT_LIMIT) > 0) {
            throw new ClientErrorException(Status.PAYMENT_REQUIRED);
        }
    }
}

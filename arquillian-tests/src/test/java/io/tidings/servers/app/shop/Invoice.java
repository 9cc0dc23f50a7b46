package io.tidings.servers.app.shop;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.util.UUID;

/** Nothing in its table stops a purchase being invoiced twice. */
@Entity
public class Invoice {
    @Id
    String id;

    String purchase;

    protected Invoice() {}

    Invoice(Purchase purchase) {
        this.id = UUID.randomUUID().toString();
        this.purchase = purchase.id;
    }
}

package io.tidings.servers.app.shop;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;

@Entity
public class Purchase {
    @Id
    String id;

    protected Purchase() {}

    Purchase(String id) {
        this.id = id;
    }
}

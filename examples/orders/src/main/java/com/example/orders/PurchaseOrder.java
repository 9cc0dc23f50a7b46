package com.example.orders;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.math.BigDecimal;

@Entity
public class PurchaseOrder {
    @Id
    private String id;

    @Column(precision = 12, scale = 2)
    private BigDecimal total;

    protected PurchaseOrder() {}

    PurchaseOrder(String id, BigDecimal total) {
        this.id = id;
        this.total = total;
    }
}

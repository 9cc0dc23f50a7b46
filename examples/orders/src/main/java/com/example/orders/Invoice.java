package com.example.orders;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.math.BigDecimal;

@Entity
public class Invoice {
    @Id
    private String orderId;

    @Column(precision = 12, scale = 2)
    private BigDecimal amount;

    protected Invoice() {}

    Invoice(String orderId, BigDecimal amount) {
        this.orderId = orderId;
        this.amount = amount;
    }
}

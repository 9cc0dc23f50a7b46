package com.example.orders;

import java.math.BigDecimal;

/** A message is a plain record. Its topic is named after it: order-submitted. */
public record OrderSubmitted(String orderId, String address, BigDecimal total) {}

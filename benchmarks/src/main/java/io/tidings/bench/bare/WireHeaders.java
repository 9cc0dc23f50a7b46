package io.tidings.bench.bare;

import io.tidings.MessageHeaders;
import io.tidings.bench.Order;
import java.util.Map;
import java.util.UUID;

/** The headers that Tidings' wire format puts on every message. */
record WireHeaders(String id) {
    static final String JSON = "application/json";
    static final String TYPE = Order.class.getName();

    private static final UUID FIRST = UUID.randomUUID();

    static WireHeaders of(Order order) {
        return new WireHeaders(
                new UUID(FIRST.getMostSignificantBits(), FIRST.getLeastSignificantBits() + order.number()).toString());
    }

    Map<String, String> toMap() {
        return Map.of(MessageHeaders.ID, id, MessageHeaders.TYPE, TYPE, MessageHeaders.CONTENT_TYPE, JSON);
    }
}

package io.tidings.bench;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.json.JsonMapper;

/** The message of every measurement: about 194 bytes of JSON. */
public record Order(
        int number,
        String orderId,
        String customer,
        String email,
        int quantity,
        BigDecimal total,
        Instant placedAt,
        String note) {
    private static final JsonMapper JSON = new JsonMapper();
    private static final ObjectReader READER = JSON.readerFor(Order.class);
    private static final ObjectWriter WRITER = JSON.writerFor(Order.class);
    private static final Instant OPENING = Instant.parse("2026-03-01T09:30:00Z");

    public static Order of(int number) {
        return of(number, "leave it at the back door");
    }

    public static Order of(int number, String note) {
        return new Order(
                number,
                "ORD-" + number,
                "Customer " + number % 1000,
                "orders@example.com",
                1 + number % 9,
                BigDecimal.valueOf(1000 + number % 9000, 2),
                OPENING.plusSeconds(number),
                note);
    }

    public static List<Order> range(int from, int to) {
        return IntStream.range(from, to).mapToObj(Order::of).toList();
    }

    /** For the contenders that move bytes, and leave JSON to the application. */
    public static Order fromJson(byte[] json) {
        return READER.readValue(json);
    }

    public byte[] toJson() {
        return WRITER.writeValueAsBytes(this);
    }
}

package io.tidings.spi;

import java.lang.reflect.Type;

/** Turns messages into bodies and back. Thread-safe. A bean of this type replaces the JSON serializer. */
public interface IMessageSerializer {
    /** The value of the {@code content-type} header. */
    String contentType();

    /** Writes a body. Whatever this throws refuses the send. */
    byte[] serialize(Object message);

    /** Writes a value that is known to be read as a type, such as the {@code List<Order>} that a job takes. */
    default byte[] serialize(Object value, Type declared) {
        return serialize(value);
    }

    /** Reads a body as a type that the core has chosen. Whatever this throws parks the message, with its text as the reason. */
    Object deserialize(byte[] body, Type type);
}

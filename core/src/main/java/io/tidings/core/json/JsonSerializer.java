package io.tidings.core.json;

import io.tidings.InvalidMessageException;
import io.tidings.spi.IMessageSerializer;
import java.lang.reflect.Type;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.json.JsonMapper;

/**
 * Writes messages as plain JSON. A message that would not come back as it was sent is refused, and so is a body that
 * could only be read by guessing. Both throw an {@link InvalidMessageException} that names the field or position.
 */
public final class JsonSerializer implements IMessageSerializer {
    private final JsonMapper mapper = Mapping.newMapper();
    private final Comparison comparison = new Comparison(mapper);
    private final Map<Type, BodyReader> readers = new ConcurrentHashMap<>();
    private final Map<Type, BodyWriter> writers = new ConcurrentHashMap<>();
    private final long maxBodySize;

    public JsonSerializer() {
        this(Long.MAX_VALUE);
    }

    /** Stops writing a body soon after it has passed this many bytes. */
    public JsonSerializer(long maxBodySize) {
        this.maxBodySize = maxBodySize;
    }

    @Override
    public String contentType() {
        return "application/json";
    }

    @Override
    public byte[] serialize(Object message) {
        return serialize(
                message, message instanceof Enum<?> constant ? constant.getDeclaringClass() : message.getClass());
    }

    @Override
    public byte[] serialize(Object message, Type type) {
        BodyWriter writer;
        byte[] body;
        try {
            writer = writer(type);
            BoundedBody written = new BoundedBody(maxBodySize);
            writer.json().writeValue(written, message);
            body = written.bytes();
        } catch (JacksonException e) {
            throw unsendable(type, Reasons.of(e), e);
        }
        if (!writer.lossless()) {
            checkComesBack(message, type, body);
        }
        return body;
    }

    @Override
    public Object deserialize(byte[] body, Type type) {
        try {
            return reader(type).read(body);
        } catch (JacksonException e) {
            throw new InvalidMessageException(
                    "The body is not a " + type.getTypeName() + Reasons.position(e) + ": " + Reasons.of(e), e);
        }
    }

    private void checkComesBack(Object message, Type type, byte[] body) {
        String difference;
        try {
            difference = comparison.firstDifference(message, reader(type).read(body));
        } catch (JacksonException e) {
            throw unsendable(type, "it could not be read back: " + Reasons.of(e), e);
        }
        if (difference != null) {
            throw unsendable(type, difference, null);
        }
    }

    private BodyReader reader(Type type) {
        BodyReader reader = readers.get(type);
        return reader != null ? reader : readers.computeIfAbsent(type, t -> new BodyReader(mapper, t));
    }

    private BodyWriter writer(Type type) {
        BodyWriter writer = writers.get(type);
        return writer != null
                ? writer
                : writers.computeIfAbsent(
                        type,
                        t -> new BodyWriter(
                                mapper.writerFor(mapper.constructType(t)),
                                LosslessTypes.includes(mapper.constructType(t), mapper)));
    }

    private static InvalidMessageException unsendable(Type type, String reason, @Nullable Throwable cause) {
        return new InvalidMessageException("This " + type.getTypeName() + " cannot be sent as JSON: " + reason, cause);
    }

    /** Only a type that is not lossless pays for being read back. */
    private record BodyWriter(ObjectWriter json, boolean lossless) {}
}

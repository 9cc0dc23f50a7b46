package io.tidings.core.send;

import static java.util.Objects.requireNonNull;

import io.tidings.InvalidMessageException;
import io.tidings.core.host.IHost;
import io.tidings.core.host.SafeText;
import io.tidings.core.json.JsonSerializer;
import io.tidings.spi.IMessageSerializer;
import java.lang.reflect.Type;
import org.jspecify.annotations.Nullable;

/** The application's serializer, or else JSON, with its failures turned into errors that name the type. */
public final class Codec {
    private final IHost host;
    private final long maxBodySize;
    private volatile @Nullable IMessageSerializer serializer;

    public Codec(IHost host) {
        this.host = host;
        this.maxBodySize = host.settings().size("max-message-size").orElse(16L << 20);
    }

    /** Reads a body. {@code byte[]} stands for the body itself. */
    public Object read(byte[] body, Type type) {
        if (type.equals(byte[].class)) {
            return body.clone(); // a handler must not be able to change what is retried or parked
        }
        IMessageSerializer reader = serializer();
        try {
            return requireNonNull(reader.deserialize(body, type), "the body is null");
        } catch (InvalidMessageException e) {
            throw e;
        } catch (RuntimeException | StackOverflowError e) {
            throw new InvalidMessageException("The body is no " + type.getTypeName() + ": " + SafeText.describe(e), e);
        }
    }

    byte[] write(Object message) {
        return write(message, null);
    }

    /** Writes a body, as the type that it will be read as if the caller knows that. */
    public byte[] write(Object message, @Nullable Type declared) {
        if (message instanceof byte[] raw) {
            return raw.clone();
        }
        IMessageSerializer writer = serializer();
        try {
            return declared == null ? writer.serialize(message) : writer.serialize(message, declared);
        } catch (InvalidMessageException e) {
            throw e;
        } catch (RuntimeException | StackOverflowError e) {
            throw new InvalidMessageException(
                    "A " + message.getClass().getName() + " cannot be serialized: " + SafeText.describe(e), e);
        }
    }

    long maxBodySize() {
        return maxBodySize;
    }

    String contentType(Object message) {
        return message instanceof byte[]
                ? "application/octet-stream"
                : serializer().contentType();
    }

    /** Found on first use, because beans cannot be had while the application deploys. */
    private IMessageSerializer serializer() {
        IMessageSerializer found = serializer;
        if (found == null) {
            found = host.bean(IMessageSerializer.class).orElseGet(() -> new JsonSerializer(maxBodySize));
            serializer = found;
        }
        return found;
    }
}

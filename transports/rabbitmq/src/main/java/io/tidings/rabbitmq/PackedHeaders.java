package io.tidings.rabbitmq;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Any headers as bytes: names and values in turn, each as a 32-bit length and that many UTF-16 units. */
final class PackedHeaders {
    private PackedHeaders() {}

    static byte[] pack(Map<String, String> headers) {
        List<String> texts = headers.entrySet().stream()
                .flatMap(header -> Stream.of(header.getKey(), header.getValue()))
                .toList();
        ByteBuffer packed = ByteBuffer.allocate(texts.stream()
                .mapToInt(text -> Integer.BYTES + Character.BYTES * text.length())
                .sum());
        for (String text : texts) {
            packed.putInt(text.length());
            text.chars().forEach(unit -> packed.putChar((char) unit));
        }
        return packed.array();
    }

    /** Reads the first {@code length} bytes; empty if they are not packed headers. */
    static Optional<Map<String, String>> unpack(byte[] bytes, int length) {
        if (length < 0 || length > bytes.length) {
            return Optional.empty();
        }
        ByteBuffer packed = ByteBuffer.wrap(bytes, 0, length);
        Map<String, String> headers = new HashMap<>();
        while (packed.hasRemaining()) {
            String name = next(packed);
            String value = next(packed);
            if (name == null || value == null) {
                return Optional.empty();
            }
            headers.put(name, value);
        }
        return Optional.of(headers);
    }

    private static @Nullable String next(ByteBuffer packed) {
        int length = packed.remaining() < Integer.BYTES ? -1 : packed.getInt();
        if (length < 0 || length > packed.remaining() / Character.BYTES) {
            return null;
        }
        String text = packed.asCharBuffer().limit(length).toString();
        packed.position(packed.position() + Character.BYTES * length);
        return text;
    }
}

package io.tidings.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidings.MessageHeaders;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Packs headers into bytes, as a text column cannot hold every string.
 *
 * <p>After a format byte come names and values in turn. Each starts with a number in base 128, lowest digit first, whose
 * last two bits say what the rest of it is: the index of a common string, the length of UTF-8 bytes, or the length of
 * UTF-16 bytes. The last is for text with surrogates, which need not be paired.
 */
final class HeaderCodec {
    private static final byte FORMAT = 1;
    private static final int COMMON = 0;
    private static final int NARROW = 1;
    private static final int WIDE = 2;

    /** Stored rows refer to these by position. */
    private static final List<String> COMMON_STRINGS = List.of(
            MessageHeaders.ID,
            MessageHeaders.TYPE,
            MessageHeaders.CONTENT_TYPE,
            "application/json",
            MessageHeaders.CORRELATION_ID,
            MessageHeaders.PARTITION_KEY,
            MessageHeaders.PRIORITY,
            MessageHeaders.DEADLINE,
            MessageHeaders.ATTEMPTS,
            "traceparent");

    private static final Map<String, Integer> INDEXES = IntStream.range(0, COMMON_STRINGS.size())
            .boxed()
            .collect(Collectors.toUnmodifiableMap(COMMON_STRINGS::get, index -> index));

    private HeaderCodec() {}

    static byte[] encode(Map<String, String> headers) {
        int bound = 1;
        for (Map.Entry<String, String> header : headers.entrySet()) {
            bound += 10 + 3 * (header.getKey().length() + header.getValue().length());
        }
        ByteBuffer out = ByteBuffer.allocate(bound).put(FORMAT);
        for (Map.Entry<String, String> header : headers.entrySet()) {
            write(out, header.getKey());
            write(out, header.getValue());
        }
        return Arrays.copyOf(out.array(), out.position());
    }

    /** Reads as much as makes sense, since a row that was damaged by hand must not stop its consumer. */
    static Map<String, String> decode(byte[] bytes) {
        Map<String, String> headers = new HashMap<>();
        ByteBuffer in = ByteBuffer.wrap(bytes);
        if (!in.hasRemaining() || in.get() != FORMAT) {
            return headers;
        }
        try {
            while (in.hasRemaining()) {
                headers.put(read(in, bytes), read(in, bytes));
            }
            return headers;
        } catch (BufferUnderflowException | IndexOutOfBoundsException damaged) {
            return headers;
        }
    }

    private static void write(ByteBuffer out, String text) {
        Integer index = INDEXES.get(text);
        if (index != null) {
            writeNumber(out, index << 2 | COMMON);
        } else if (hasSurrogates(text)) {
            writeNumber(out, (Character.BYTES * text.length()) << 2 | WIDE);
            text.chars().forEach(unit -> out.putChar((char) unit));
        } else {
            byte[] bytes = text.getBytes(UTF_8);
            writeNumber(out, bytes.length << 2 | NARROW);
            out.put(bytes);
        }
    }

    private static String read(ByteBuffer in, byte[] bytes) {
        int number = readNumber(in);
        int rest = number >>> 2;
        if ((number & 3) == COMMON) {
            return COMMON_STRINGS.get(rest);
        }
        int start = in.position();
        String text = (number & 3) == NARROW
                ? new String(bytes, start, rest, UTF_8)
                : in.slice(start, rest).asCharBuffer().toString();
        in.position(start + rest);
        return text;
    }

    private static boolean hasSurrogates(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i))) {
                return true;
            }
        }
        return false;
    }

    private static void writeNumber(ByteBuffer out, int number) {
        int rest = number;
        for (; rest >= 0x80; rest >>>= 7) {
            out.put((byte) (rest | 0x80));
        }
        out.put((byte) rest);
    }

    private static int readNumber(ByteBuffer in) {
        int number = 0;
        for (int shift = 0; ; shift += 7) {
            byte digit = in.get();
            number |= (digit & 0x7f) << shift;
            if (digit >= 0) {
                return number;
            }
        }
    }
}

package io.tidings.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidings.MessageHeaders;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class HeaderCodecTest {
    private static final List<String> PIECES = List.of(
            "",
            "\0",
            "a",
            "größe",
            "注文",
            "😀",
            "\uD83D",
            "\uDE00",
            "\uFEFF",
            "\n",
            "x".repeat(40),
            "y".repeat(5_000),
            MessageHeaders.ID,
            "application/json");

    private final Random random = new Random(7);

    @Test
    void anyHeadersComeBackUnchanged() {
        for (int round = 0; round < 3_000; round++) {
            Map<String, String> headers = headers();
            assertThat(HeaderCodec.decode(HeaderCodec.encode(headers))).isEqualTo(headers);
        }
    }

    @Test
    void cutBytesGiveSomeOfTheHeadersAndDamagedOnesNeverThrow() {
        for (int round = 0; round < 3_000; round++) {
            Map<String, String> headers = headers();
            byte[] bytes = HeaderCodec.encode(headers);
            Map<String, String> start = HeaderCodec.decode(Arrays.copyOf(bytes, random.nextInt(bytes.length)));
            assertThat(headers.entrySet().containsAll(start.entrySet())).isTrue();

            bytes[random.nextInt(Math.min(8, bytes.length))] = (byte) random.nextInt();
            assertThat(HeaderCodec.decode(bytes)).isNotNull();
        }
    }

    @Test
    void theStoredFormIsFixed() {
        Map<String, String> headers = new LinkedHashMap<>();
        headers.put(MessageHeaders.ID, "é");
        headers.put(MessageHeaders.CONTENT_TYPE, "application/json");
        headers.put("k", "\uD83D");

        assertThat(HexFormat.of().formatHex(HeaderCodec.encode(headers)))
                .isEqualTo("01" + "0009c3a9" + "080c" + "056b0ad83d");
    }

    private Map<String, String> headers() {
        Map<String, String> headers = new HashMap<>();
        for (int i = random.nextInt(6); i > 0; i--) {
            headers.put(text(), text());
        }
        return headers;
    }

    private String text() {
        StringBuilder text = new StringBuilder();
        for (int i = random.nextInt(4); i > 0; i--) {
            text.append(
                    random.nextInt(4) == 0
                            ? String.valueOf((char) random.nextInt())
                            : PIECES.get(random.nextInt(PIECES.size())));
        }
        return text.toString();
    }
}

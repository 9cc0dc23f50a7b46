package io.tidings.spi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NameMappingTest {
    /** Few pieces, so that near collisions are common. */
    private static final List<String> PIECES =
            List.of("a", "A", "1", "-", "--", ".", "_", ":", " ", "é", "😀", "x".repeat(30));

    @ParameterizedTest
    @CsvSource({"1, [a-z0-9]([a-z0-9-]*[a-z0-9])?, 32", "2, [a-zA-Z0-9.-]+, 50", "3, .+, 64"})
    void everyNameIsAcceptableShortEnoughAndItsOwn(long seed, String acceptable, int maxLength) {
        NameMapping mapping = new NameMapping(Pattern.compile(acceptable), maxLength);
        Random random = new Random(seed);
        Map<String, List<String>> origins = new HashMap<>();

        for (int i = 0; i < 3_000; i++) {
            List<String> parts = Stream.generate(() -> name(random))
                    .limit(1 + random.nextInt(3))
                    .toList();
            String mapped = mapping.map(parts.toArray(String[]::new));

            assertThat(mapped).matches(mapping.acceptable());
            assertThat(mapped.getBytes(UTF_8).length).isLessThanOrEqualTo(maxLength);
            assertThat(origins.computeIfAbsent(mapped, name -> parts))
                    .as(mapped)
                    .isEqualTo(parts);
            assertThat(mapping.parts(mapped).orElse(parts)).isEqualTo(parts);
        }
    }

    /** Names are stored in brokers, so the mapping must never change. */
    @Test
    void aPlainNameStaysReadableAndAnotherGetsAStemAndAFixedDigest() {
        NameMapping mapping = new NameMapping(Pattern.compile("[a-z0-9.-]+"), 50);

        assertThat(mapping.map("orders", "billing.invoices")).isEqualTo("orders--billing.invoices");
        assertThat(mapping.parts("orders--billing.invoices")).contains(List.of("orders", "billing.invoices"));
        assertThat(mapping.map("My Orders")).isEqualTo("my-orders---0c7a3796d738583dc307a898");
    }

    private static String name(Random random) {
        return Stream.generate(() -> PIECES.get(random.nextInt(PIECES.size())))
                .limit(1 + random.nextInt(3))
                .collect(Collectors.joining());
    }
}

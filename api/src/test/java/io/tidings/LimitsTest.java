package io.tidings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LimitsTest {
    private static final SendOptions SEND = SendOptions.defaults();

    @Test
    void aNameLosesItsOuterSpacesAndIsNeverCutShort() {
        assertThat(new Address.Queue(" orders ")).isEqualTo(new Address.Queue("orders"));
        assertThat(new Address.Queue("x".repeat(200)).name()).hasSize(200);
        assertThatThrownBy(() -> new Address.Queue("x".repeat(201)))
                .hasMessageContainingAll("queue name", "201", "200");
        assertThatThrownBy(() -> new Address.Topic(" ")).hasMessageContaining("topic name");
    }

    @Test
    void aKeyThatIsNotPrintableIsRefusedWithoutBeingEchoed() {
        assertThatThrownBy(() -> SEND.withPartitionKey("a\nb"))
                .hasMessageContaining("U+000A")
                .hasMessageNotContaining("\n");
        assertThatThrownBy(() -> SEND.withCorrelationId("half \uD83D")).hasMessageContaining("U+D83D");
        assertThat(SEND.withDeduplicationId(" 😀 ").deduplicationId()).contains(" 😀 ");
    }

    @Test
    void headersAreBoundedInNumberAndInBytes() {
        SendOptions full = SEND.withHeaders(
                IntStream.range(0, Limits.MAX_HEADER_COUNT).boxed().collect(Collectors.toMap(i -> "h" + i, i -> "")));

        assertThatThrownBy(() -> full.withHeader("one-more", "")).hasMessageContaining("64");
        assertThat(SEND.withHeader("h", "x".repeat(Limits.MAX_HEADER_BYTES - 1)).headers())
                .hasSize(1);
        assertThatThrownBy(() -> SEND.withHeader("h", "é".repeat(Limits.MAX_HEADER_BYTES / 2)))
                .hasMessageContaining("16384");
        assertThatThrownBy(() -> SEND.withHeader("h", "\uD83D")).hasMessageContaining("surrogate");
    }

    @Test
    void aSenderCannotSetTheLibrarysHeadersInAnyLetterCase() {
        for (String name : List.of("message.attempts", " Message.ID", "Content-Type")) {
            assertThatThrownBy(() -> SEND.withHeader(name, "1")).hasMessageContaining("reserved");
        }
    }

    @Test
    void numbersAndDurationsOutOfRangeAreRefusedAtOnce() {
        assertThatThrownBy(() -> SEND.withPriority(10)).hasMessageContaining("0 to 9");
        assertThatThrownBy(() -> SEND.withDelay(Duration.ofMillis(-1))).hasMessageContaining("delay");
        assertThatThrownBy(() -> SEND.withTimeToLive(Limits.MAX_DURATION.plusDays(1)))
                .hasMessageContaining("100 years");
        assertThatThrownBy(() -> ConsumerOptions.defaults().withMaxConcurrency(0))
                .hasMessageContaining("at least 1");
        assertThatThrownBy(() -> DeadLetterQuery.all().withPage(0, Limits.MAX_PAGE_SIZE + 1))
                .hasMessageContaining("1000");
    }

    @Test
    void theDefaultBackoffDoublesWithJitterAndNeverPassesItsMaximum() {
        IBackoff backoff = RetryPolicy.defaults().backoff();

        assertThat(backoff.after(1)).isBetween(Duration.ofSeconds(1), Duration.ofMillis(1_200));
        assertThat(backoff.after(4)).isBetween(Duration.ofSeconds(8), Duration.ofMillis(9_600));
        assertThat(Stream.generate(() -> backoff.after(4)).limit(20).distinct()).hasSizeGreaterThan(1);
        assertThat(IntStream.of(10, 64, 2_000, Integer.MAX_VALUE).mapToObj(backoff::after))
                .containsOnly(Duration.ofMinutes(5));
    }
}

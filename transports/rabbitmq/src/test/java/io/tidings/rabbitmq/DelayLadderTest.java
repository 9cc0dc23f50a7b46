package io.tidings.rabbitmq;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.Random;
import org.junit.jupiter.api.Test;

class DelayLadderTest {
    @Test
    void aRouteSpellsADelayThatIsNeverShorterAndLessThanATickLonger() {
        Random random = new Random(1);
        for (int n = 0; n < 2_000; n++) {
            Duration delay =
                    Duration.ofNanos(1 + (random.nextLong(DelayLadder.MAX_DELAY.toNanos()) >> random.nextInt(50)));

            Target.Route route = DelayLadder.NORMAL.route("label", delay);

            String bits = route.key().substring(route.key().indexOf('.')).replace(".", "");
            long ticks = Long.parseLong(new StringBuilder(bits).reverse().toString(), 2);
            assertThat(Duration.ofMillis(50 * ticks))
                    .isGreaterThanOrEqualTo(delay)
                    .isLessThan(delay.plusMillis(50));
            assertThat(route.exchange()).isEqualTo("tidings---delay-%02d", bits.length() - 1);
        }
    }

    @Test
    void theLongestDelayUsesTheTopRungAndALongerOneIsRefused() {
        assertThat(DelayLadder.NORMAL.route("label", DelayLadder.MAX_DELAY).exchange())
                .endsWith("-25");
        assertThatThrownBy(() -> DelayLadder.NORMAL.route("label", DelayLadder.MAX_DELAY.plusNanos(1)))
                .isInstanceOf(IllegalArgumentException.class);
    }
}

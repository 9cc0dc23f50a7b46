package io.tidings.servicebus;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BrokerClockTest {
    @ParameterizedTest
    @ValueSource(longs = {-600_000, -3_000, 0, 3_000, 600_000})
    void itIsNeverBehindTheBrokerAndAtMostSecondsAhead(long skewMillis) {
        BrokerClock clock = new BrokerClock();
        long now = System.currentTimeMillis();

        clock.observe(now - 10, (now + skewMillis) / 1_000 * 1_000, now + 10);

        Instant before = Instant.now().plusMillis(skewMillis);
        assertThat(clock.now()).isBetween(before, Instant.now().plusMillis(skewMillis + (skewMillis == 0 ? 0 : 2_100)));
    }
}

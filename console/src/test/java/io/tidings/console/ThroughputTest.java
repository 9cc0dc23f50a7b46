package io.tidings.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidings.Address;
import io.tidings.ConsumerStatus;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ThroughputTest {
    private static final Address.Queue QUEUE = new Address.Queue("q");

    private final Throughput throughput = new Throughput(Instant.EPOCH);

    @Test
    void ratesFollowTheCountersAlsoWhenAConsumerStartsAgain() {
        sample(2, 10);
        sample(6, 50);
        sample(8, 4);

        assertThat(throughput.of(QUEUE)).containsExactly(5.0, 10.0, 2.0);
    }

    @Test
    void oldSamplesAndStoppedConsumersAreForgotten() {
        IntStream.rangeClosed(1, 1_000).forEach(second -> sample(second, second));
        throughput.sample(List.of(), Instant.ofEpochSecond(1_001));

        assertThat(throughput.total()).hasSize(300);
        assertThat(throughput.of(QUEUE)).isEmpty();
    }

    private void sample(int second, long completed) {
        throughput.sample(
                List.of(new ConsumerStatus(QUEUE, List.of(), ConsumerStatus.State.RUNNING, 0, completed, 0, 0, null)),
                Instant.ofEpochSecond(second));
    }
}

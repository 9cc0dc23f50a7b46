package io.tidings.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShortChaosTest {
    /** SQL meets every kind of fault. The brokers meet the kills, which is what their own tests leave out with a store. */
    @ParameterizedTest
    @CsvSource({"sql, 7, .", "rabbitmq, 3, kill", "kafka, 3, kill"})
    void underFaultsEveryPromiseHolds(String transport, String faults, String kinds) throws Exception {
        Ledger.Balance balance = Chaos.run(
                transport, "--messages", "10000", "--transactional", "30", "--faults", faults, "--kinds", kinds);

        assertThat(balance).matches(Ledger.Balance::holds);
        assertThat(balance.sent()).isGreaterThanOrEqualTo(10_000);
        assertThat(balance.transactional()).isGreaterThan(1_000);
        assertThat(balance.parkedByFaults()).isZero();
    }
}

package io.tidings.conformance;

import java.time.Duration;

/**
 * How slow a broker is. These change how long the suite waits, and never what it demands.
 *
 * @param delayStep how much later than asked a delayed or retried message may come
 * @param rebalanceTime how long a new receiver may need to get what another one had
 * @param patience how long anything else may take
 * @param concurrency how many checks run at once
 */
public record BrokerTraits(Duration delayStep, Duration rebalanceTime, Duration patience, int concurrency) {
    public static BrokerTraits defaults() {
        return new BrokerTraits(Duration.ZERO, Duration.ZERO, Duration.ofSeconds(45), 8);
    }

    public BrokerTraits withDelayStep(Duration step) {
        return new BrokerTraits(step, rebalanceTime, patience, concurrency);
    }

    public BrokerTraits withRebalanceTime(Duration time) {
        return new BrokerTraits(delayStep, time, patience, concurrency);
    }

    public BrokerTraits withPatience(Duration limit) {
        return new BrokerTraits(delayStep, rebalanceTime, limit, concurrency);
    }

    public BrokerTraits withConcurrency(int checks) {
        return new BrokerTraits(delayStep, rebalanceTime, patience, checks);
    }

    /** The longest wait for one condition, which may take several retries and rebalances. */
    Duration timeout() {
        return patience.plus(delayStep.multipliedBy(10)).plus(rebalanceTime.multipliedBy(3));
    }
}

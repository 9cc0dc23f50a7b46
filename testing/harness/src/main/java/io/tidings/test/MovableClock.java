package io.tidings.test;

import io.tidings.cdi.ForTidings;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.concurrent.atomic.AtomicReference;

/** The system's clock, plus what a test has advanced. */
@ForTidings
@ApplicationScoped
class MovableClock extends Clock {
    private final AtomicReference<Duration> lead = new AtomicReference<>(Duration.ZERO);

    void advance(Duration amount) {
        lead.accumulateAndGet(amount, Duration::plus);
    }

    @Override
    public Instant instant() {
        return now();
    }

    @Override
    public ZoneId getZone() {
        return ZoneOffset.UTC;
    }

    @Override
    public Clock withZone(ZoneId zone) {
        InstantSource source = this::now;
        return source.withZone(zone);
    }

    private Instant now() {
        return Instant.now().plus(lead.get());
    }
}

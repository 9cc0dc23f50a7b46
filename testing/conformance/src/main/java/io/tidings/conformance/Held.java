package io.tidings.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidings.MessageHeaders;
import io.tidings.spi.Delivery;
import io.tidings.spi.Envelope;
import io.tidings.spi.ISupportsDeadLetter;
import io.tidings.spi.ISupportsLockRenewal;
import io.tidings.spi.ISupportsRedeliveryDelay;
import io.tidings.spi.Parking;
import io.tidings.spi.Redelivery;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** A delivery, and the client that must settle it. Each settling method fails the check if the delivery is stale. */
record Held(Client client, Delivery delivery) {
    Envelope envelope() {
        return delivery.envelope();
    }

    String id() {
        return envelope().id();
    }

    int count() {
        return delivery.count();
    }

    Held complete() {
        return settled(client.transport().complete(List.of(delivery)));
    }

    Held abandon() {
        return settled(client.transport().abandon(List.of(delivery)));
    }

    /** Redelivers it with a count of attempts, as the core does. */
    Held redeliver(int attempts, Duration delay) {
        Envelope counted = envelope().with(MessageHeaders.ATTEMPTS, Integer.toString(attempts));
        return settled(
                client.as(ISupportsRedeliveryDelay.class).redeliver(List.of(new Redelivery(delivery, counted, delay))));
    }

    Held park(String reason) {
        return park(withReason(envelope(), reason));
    }

    Held park(Envelope parked) {
        return settled(client.as(ISupportsDeadLetter.class).deadLetter(List.of(new Parking(delivery, parked))));
    }

    static Envelope withReason(Envelope envelope, String reason) {
        return envelope.with(MessageHeaders.DEAD_LETTER_REASON, reason)
                .with(MessageHeaders.DEAD_LETTER_TIME, Instant.now().toString());
    }

    /** Tries every settlement, each of which must report it as stale. */
    void assertStale() {
        List<Delivery> self = List.of(delivery);
        if (client.can(ISupportsLockRenewal.class)) {
            assertThat(client.as(ISupportsLockRenewal.class).renewLocks(self))
                    .as("stale on renewal")
                    .isEqualTo(self);
        }
        assertThat(client.transport().complete(self)).as("stale on complete").isEqualTo(self);
        assertThat(client.transport().abandon(self)).as("stale on abandon").isEqualTo(self);
        assertThat(client.as(ISupportsRedeliveryDelay.class)
                        .redeliver(List.of(new Redelivery(delivery, envelope(), Duration.ZERO))))
                .as("stale on redeliver")
                .isEqualTo(self);
        if (client.can(ISupportsDeadLetter.class)) {
            assertThat(client.as(ISupportsDeadLetter.class)
                            .deadLetter(List.of(new Parking(delivery, withReason(envelope(), "stale")))))
                    .as("stale on parking")
                    .isEqualTo(self);
        }
    }

    private Held settled(List<Delivery> stale) {
        assertThat(stale).as("stale deliveries when settling '%s'", id()).isEmpty();
        return this;
    }
}

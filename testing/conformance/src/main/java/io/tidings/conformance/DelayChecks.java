package io.tidings.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidings.DestinationDeclaration;
import io.tidings.RetryPolicy;
import io.tidings.spi.ISupportsDelayedDelivery;
import io.tidings.spi.ISupportsScheduling;
import io.tidings.spi.OutgoingMessage;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** Delays are never early and hold up nothing else. */
final class DelayChecks extends Checks {
    private static final Duration LONG = RetryPolicy.MAX_DELAY;

    DelayChecks(Broker broker) {
        super(broker);
    }

    @Check
    void aRedeliveryIsNotEarlyAndNotHeldUpByALongerOne() {
        DestinationDeclaration queue = queue();
        Tap tap = tap(queue, there);
        here.send(queue, message("long"));
        tap.next("long").redeliver(1, LONG);
        here.send(queue, message("short"));
        Held held = tap.next("short");

        Instant start = Instant.now();
        held.redeliver(1, SHORT);

        tap.next("short").complete();
        assertNotEarly(start, SHORT);
        tap.expectNothing();
    }

    @Check(ISupportsDelayedDelivery.class)
    void aDelayedSendIsNotEarlyAndNotHeldUpByALongerOne() {
        DestinationDeclaration queue = queue();
        Duration longest = here.as(ISupportsDelayedDelivery.class).maxDeliveryDelay(queue.address());
        Tap tap = tap(queue, there);
        here.send(queue, new OutgoingMessage(message("long"), longest, null));
        here.send(queue, message("plain"));
        tap.next("plain").complete();

        Instant start = Instant.now();
        here.send(queue, new OutgoingMessage(message("short"), SHORT, null));

        assertThat(tap.next("short").complete().count()).isEqualTo(1);
        assertNotEarly(start, SHORT);
        tap.expectNothing();
    }

    @Check(ISupportsDelayedDelivery.class)
    void aDelayedPublishOutlivesItsSenderAndReachesEverySubscription() {
        List<Tap> taps = List.of(tap(subscription("a"), there), tap(subscription("b"), there));
        Client sender = connect(Map.of());

        Instant start = Instant.now();
        sender.send(topic(), new OutgoingMessage(message("m"), SHORT, null));
        sender.close();

        for (Tap tap : taps) {
            tap.next("m").complete();
            assertNotEarly(start, SHORT);
        }
    }

    @Check(ISupportsScheduling.class)
    void aScheduledMessageComesWhenDueAndCannotBeCancelledThen() {
        DestinationDeclaration queue = queue();
        Tap tap = tap(queue, there);
        Instant start = Instant.now();

        String token = schedule(queue, "m", start.plus(SHORT));

        tap.next("m").complete();
        assertNotEarly(start, SHORT);
        assertThat(there.as(ISupportsScheduling.class).cancel(token)).isFalse();
    }

    @Check(ISupportsScheduling.class)
    void anotherInstanceCancelsAScheduledPublishForEverySubscription() {
        List<Tap> taps = List.of(tap(subscription("a"), there), tap(subscription("b"), there));
        Instant due = Instant.now().plus(SHORT.multipliedBy(4));
        String token = schedule(topic(), "cancelled", due);

        assertThat(there.as(ISupportsScheduling.class).cancel(token)).isTrue();

        schedule(topic(), "marker", due.plusMillis(100));
        taps.forEach(tap -> tap.expectOnly("marker"));
        assertThat(there.as(ISupportsScheduling.class).cancel(token)).isFalse();
    }

    @Check(ISupportsScheduling.class)
    void aTokenThatTheTransportDidNotMakeIsRefused() {
        assertThatThrownBy(() -> here.as(ISupportsScheduling.class).cancel("'; not a token"))
                .isInstanceOf(IllegalArgumentException.class);
    }

    private String schedule(DestinationDeclaration destination, String id, Instant due) {
        return here.as(ISupportsScheduling.class).schedule(destination.address(), OutgoingMessage.of(message(id)), due);
    }
}

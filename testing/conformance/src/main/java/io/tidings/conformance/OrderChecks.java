package io.tidings.conformance;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidings.ConfigurationException;
import io.tidings.DestinationDeclaration;
import io.tidings.MessageHeaders;
import io.tidings.RetryPolicy;
import io.tidings.spi.Envelope;
import io.tidings.spi.ISupportsDeadLetter;
import io.tidings.spi.ISupportsDelayedDelivery;
import io.tidings.spi.ISupportsOrdering;
import io.tidings.spi.ISupportsPriority;
import io.tidings.spi.OutgoingMessage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Partition keys and priorities. */
final class OrderChecks extends Checks {
    OrderChecks(Broker broker) {
        super(broker);
    }

    @Check(ISupportsOrdering.class)
    void aKeyWaitsForItsHeldMessageWhileOtherKeysAndUnkeyedMessagesFlow() {
        DestinationDeclaration queue = orderedQueue();
        here.send(queue, keyed("a", "a1"), keyed("a", "a2"));
        Tap tap = tap(queue, there);
        Held first = tap.next("a1");

        here.send(queue, keyed("b", "b1"), keyed("A", "A1"), message("unkeyed"));

        tap.expectOnly("b1", "A1", "unkeyed");
        first.complete();
        tap.expectOnly("a2");
    }

    @Check(ISupportsOrdering.class)
    void aKeyStaysBlockedThroughARedeliveryAndAnAbandon() {
        DestinationDeclaration queue = orderedQueue();
        here.send(queue, keyed("a", "a1"), keyed("a", "a2"));
        Tap tap = tap(queue, there);
        Held first = tap.next("a1");

        Instant start = Instant.now();
        first.redeliver(1, SHORT);

        Held again = tap.next("a1");
        assertNotEarly(start, SHORT);
        assertThat(again.count()).isEqualTo(1);
        again.abandon();
        assertThat(tap.next("a1").complete().envelope().headers()).containsEntry(MessageHeaders.ATTEMPTS, "1");
        tap.expectOnly("a2");
    }

    @Check(ISupportsOrdering.class)
    void otherKeysFlowWhileOneWaitsForItsRetry() {
        DestinationDeclaration queue = orderedQueue();
        here.send(queue, keyed("a", "a1"), keyed("a", "a2"));
        Tap tap = tap(queue, there);
        tap.next("a1").redeliver(1, RetryPolicy.MAX_DELAY);

        here.send(queue, keyed("a", "a3"), keyed("b", "b1"), keyed("b", "b2"));

        tap.expectOnly("b1", "b2");
    }

    @Check(ISupportsOrdering.class)
    void aKeyedRetryKeepsItsPlaceItsDelayAndItsHeadersOnAnotherNode() {
        DestinationDeclaration queue = orderedQueue();
        here.send(queue, keyed("a", "a1"), keyed("a", "a2"));
        Instant start;
        try (Tap tap = tap(queue, here)) {
            Held first = tap.next("a1");
            start = Instant.now();
            first.redeliver(3, SHORT);
        }

        Tap tap = tap(queue, there);
        Held again = tap.next("a1");

        assertNotEarly(start, SHORT);
        assertThat(again.complete().envelope().headers()).containsEntry(MessageHeaders.ATTEMPTS, "3");
        tap.expectOnly("a2");
    }

    @Check(ISupportsOrdering.class)
    void aKeyedMessageKeepsItsPlaceAndCountsWhenItsReceiverGoes() {
        DestinationDeclaration queue = orderedQueue();
        here.send(queue, keyed("a", "a1"), keyed("a", "a2"));
        try (Tap crashing = tap(queue, here)) {
            crashing.next("a1");
        }

        Tap tap = tap(queue, there);

        assertThat(tap.next("a1").complete().count()).isGreaterThan(1);
        tap.expectOnly("a2");
    }

    @Check({ISupportsOrdering.class, ISupportsDeadLetter.class})
    void parkingReleasesTheKeyOfASubscription() {
        create(topic().withOrdered(true));
        DestinationDeclaration subscription = create(declareSubscription("s").withOrdered(true));
        here.send(topic(), keyed("a", "a1"), keyed("a", "a2"));
        Tap tap = tap(subscription, there);
        Held first = tap.next("a1");
        tap.expectNothing();

        first.park("rejected");

        tap.expectOnly("a2");
    }

    @Check(ISupportsOrdering.class)
    void twoNodesTogetherSeeEachKeyInOrder() {
        DestinationDeclaration queue = orderedQueue();
        Tap tap = tap(queue, here, there);
        Envelope[] all = IntStream.range(0, 20)
                .mapToObj(i -> keyed("k" + i % 5, "m" + i))
                .toArray(Envelope[]::new);
        here.send(queue, all);

        List<Envelope> completed = new ArrayList<>();
        while (completed.size() < all.length) {
            Held held = tap.next();
            // A rebalance may make it stale, and then it comes again.
            if (held.client().transport().complete(List.of(held.delivery())).isEmpty()) {
                completed.add(held.envelope());
            }
        }

        assertThat(idsByKey(completed)).isEqualTo(idsByKey(List.of(all)));
    }

    @Check({ISupportsOrdering.class, ISupportsDelayedDelivery.class})
    void aDelayedMessageJoinsItsKeyWhenItFallsDue() {
        DestinationDeclaration queue = orderedQueue();
        Tap tap = tap(queue, there);
        here.transport()
                .send(
                        queue.address(),
                        List.of(
                                new OutgoingMessage(keyed("a", "delayed"), SHORT.multipliedBy(3), null),
                                OutgoingMessage.of(keyed("a", "prompt"))));

        tap.next("prompt").complete();

        tap.next("delayed").complete();
    }

    @Check(ISupportsOrdering.class)
    void aConsumerThatNeedsOrderOnAnUnorderedQueueGetsItOrIsRefused() {
        DestinationDeclaration needed = queue().withOrdered(true);
        if (here.as(ISupportsOrdering.class).needsOrderedDestination()) {
            assertThat(there.validate(needed)).isNotEmpty();
            assertThatThrownBy(() -> tap(needed, there)).isInstanceOf(ConfigurationException.class);
            return;
        }
        here.send(needed, keyed("a", "a1"), keyed("a", "a2"));
        Tap tap = tap(needed, there);

        tap.next("a1");

        tap.expectNothing();
    }

    @Check(ISupportsPriority.class)
    void higherPrioritiesComeFirst() {
        DestinationDeclaration queue = queue();
        if (!here.as(ISupportsPriority.class).honoursPriority(queue.address())) {
            return;
        }
        here.send(queue, ranked(message("low"), 0), message("normal"), ranked(message("high"), 9));

        assertThat(tap(queue, there).take(3)).extracting(Held::id).containsExactly("high", "normal", "low");
    }

    @Check({ISupportsOrdering.class, ISupportsPriority.class})
    void priorityDoesNotReorderAKey() {
        DestinationDeclaration queue = orderedQueue();
        if (!here.as(ISupportsPriority.class).honoursPriority(queue.address())) {
            return;
        }
        here.send(queue, ranked(keyed("a", "low"), 0), ranked(keyed("a", "high"), 9));

        Tap tap = tap(queue, there);

        tap.next("low").complete();
        tap.next("high").complete();
    }

    private static Envelope ranked(Envelope envelope, int priority) {
        return envelope.with(MessageHeaders.PRIORITY, Integer.toString(priority));
    }

    private static Map<String, List<String>> idsByKey(List<Envelope> envelopes) {
        return envelopes.stream()
                .collect(Collectors.groupingBy(
                        envelope -> requireNonNull(envelope.partitionKey()),
                        Collectors.mapping(Envelope::id, Collectors.toList())));
    }
}

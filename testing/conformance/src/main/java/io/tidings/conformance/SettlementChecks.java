package io.tidings.conformance;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidings.DestinationDeclaration;
import io.tidings.MessageHeaders;
import io.tidings.spi.Delivery;
import io.tidings.spi.ISupportsBacklogMove;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Completing, abandoning, redelivering, and what becomes of a message when its receiver goes. */
final class SettlementChecks extends Checks {
    SettlementChecks(Broker broker) {
        super(broker);
    }

    @Check
    void aHeldMessageIsNotHandedOutAgain() {
        DestinationDeclaration queue = queue();
        here.send(queue, message("held"));
        Tap tap = tap(queue, there);
        Held held = tap.next("held");

        here.send(queue, message("marker"));

        tap.expectOnly("marker");
        held.complete();
    }

    @Check
    void anAbandonedMessageComesBack() {
        DestinationDeclaration queue = queue();
        here.send(queue, message("m"));
        Tap tap = tap(queue, there);

        tap.next().abandon();

        assertThat(tap.next("m").complete().count()).isBetween(1, 2);
        tap.expectNothing();
    }

    @Check
    void closingAReceiverFreesWhatItHoldsAndEachTimeTheCountGrows() {
        DestinationDeclaration queue = queue();
        here.send(queue, message("m"));

        List<Integer> counts = new ArrayList<>();
        for (Client client : List.of(here, there, here)) {
            try (Tap tap = tap(queue, client)) {
                counts.add(tap.next("m").count());
            }
        }

        assertThat(counts).startsWith(1).isSorted().doesNotHaveDuplicates();
    }

    @Check
    void closingAnInstanceFreesWhatItHoldsAndKeepsWhatItCompleted() {
        DestinationDeclaration queue = queue();
        here.send(queue, messages(3));
        Client leaving = connect(Map.of());
        List<Held> held = tap(queue, leaving).take(3);
        held.get(0).complete();

        leaving.close();

        tap(queue, there).expectOnly(held.get(1).id(), held.get(2).id());
    }

    @Check
    void completingLaterMessagesDoesNotSettleAnEarlierOne() {
        DestinationDeclaration queue = queue();
        here.send(queue, messages(20));
        String unsettled;
        try (Tap tap = tap(queue, here)) {
            List<Held> held = tap.take(20);
            unsettled = held.get(0).id();
            held.subList(1, 20).forEach(Held::complete);
        }

        tap(queue, there).expectOnly(unsettled);
    }

    @Check
    void aReceiptFromAClosedReceiverDoesNotDisturbTheNextDelivery() {
        DestinationDeclaration queue = queue();
        here.send(queue, message("m"));
        Held stale;
        try (Tap tap = tap(queue, there)) {
            stale = tap.next();
        }
        Tap tap = tap(queue, there);
        Held fresh = tap.next();

        stale.assertStale();

        tap.expectNothing();
        fresh.abandon();
        tap.expectOnly("m");
    }

    @Check
    void aReceiptThatWasSettledDoesNotDisturbTheNextDelivery() {
        DestinationDeclaration queue = queue();
        here.send(queue, message("m"));
        Tap tap = tap(queue, there);
        Held stale = tap.next().abandon();
        Held fresh = tap.next();

        stale.assertStale();

        fresh.abandon();
        tap.expectOnly("m");
    }

    @Check
    void repeatingACompletionHarmsNoOtherDelivery() {
        DestinationDeclaration queue = queue();
        here.send(queue, messages(2));
        try (Tap tap = tap(queue, there)) {
            List<Held> held = tap.take(2);
            Delivery completed = held.get(0).complete().delivery();

            there.transport().complete(List.of(completed));

            tap.expectNothing();
            held.get(1).complete();
        }
        assertEmpty(queue);
    }

    @Check
    void aRedeliveryCarriesItsNewHeadersAndCountsFromOneAlsoOnAnotherNode() {
        DestinationDeclaration queue = queue();
        here.send(queue, message("m"));
        try (Tap crashing = tap(queue, here)) {
            crashing.next();
        }
        Duration delay = SHORT.multipliedBy(2);
        Instant due;
        try (Tap tap = tap(queue, here)) {
            Held failed = tap.next();
            due = Instant.now().plus(delay);
            failed.redeliver(7, delay);
        }
        // On a slow machine it falls due while that receiver is open, and closing counts. Three would be the old count.
        int most = Instant.now().isBefore(due) ? 1 : 2;

        Tap tap = tap(queue, there);
        Held again = tap.next("m").complete();

        assertThat(again.envelope().headers()).containsEntry(MessageHeaders.ATTEMPTS, "7");
        assertThat(again.count()).isBetween(1, most);
        tap.expectNothing();
    }

    @Check(ISupportsBacklogMove.class)
    void aBacklogMovesWithItsDelayedMessagesAndWithoutTheHeldOne() {
        DestinationDeclaration from = subscription("old");
        DestinationDeclaration to = subscription("new");
        here.send(from, message("held"), message("retried"));
        Tap old = tap(from, here);
        Map<String, Held> taken = old.take(2).stream().collect(Collectors.toMap(Held::id, held -> held));
        Instant start = Instant.now();
        requireNonNull(taken.get("retried")).redeliver(1, SHORT);
        here.send(from, message("waiting"));

        assertThat(there.as(ISupportsBacklogMove.class).moveBacklog(from.source(), to.source()))
                .isEqualTo(2);

        List<Held> moved = tap(to, there).take(2);
        assertNotEarly(start, SHORT);
        assertThat(moved).extracting(Held::id).containsExactlyInAnyOrder("waiting", "retried");
        requireNonNull(taken.get("held")).complete();
        old.expectNothing();
    }
}

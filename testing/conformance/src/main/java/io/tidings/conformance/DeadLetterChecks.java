package io.tidings.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidings.Address;
import io.tidings.DeadLetter;
import io.tidings.DeadLetterQuery;
import io.tidings.DestinationDeclaration;
import io.tidings.MessageHeaders;
import io.tidings.spi.Envelope;
import io.tidings.spi.ISupportsDeadLetter;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/** Parking, and what an operator does with what is parked. */
final class DeadLetterChecks extends Checks {
    private static final int DEFAULT_SIZE_LIMIT = 16 * 1024 * 1024;

    DeadLetterChecks(Broker broker) {
        super(broker);
    }

    @Check(ISupportsDeadLetter.class)
    void aParkedMessageLeavesItsSourceAndKeepsItsBytesAndHeaders() {
        DestinationDeclaration queue = queue();
        Envelope sent = DeliveryChecks.awkward("m");
        String reason = "nul\0 quote' 😀\nsecond line";
        here.send(queue, sent);
        Instant start = Instant.now();
        try (Tap tap = tap(queue, here)) {
            tap.next().park(reason);
        }

        DeadLetter letter = awaitDeadLetters(queue.source(), 1).get(0);

        assertThat(letter.source()).isEqualTo(queue.source());
        assertThat(letter.body()).isEqualTo(sent.body());
        assertThat(letter.headers()).containsAllEntriesOf(sent.headers());
        assertThat(letter.reason()).isEqualTo(reason);
        assertThat(letter.parkedAt())
                .isBetween(start.minusSeconds(60), Instant.now().plusSeconds(60));
        assertEmpty(queue);
    }

    @Check(ISupportsDeadLetter.class)
    void aMessageCanBeParkedAtTheStatedSizeLimit() {
        DestinationDeclaration queue = queue();
        Envelope parked = Held.withReason(message("m"), "max-attempts")
                .with(MessageHeaders.DEAD_LETTER_STACK_TRACE, "at x\n".repeat(800));
        int headerBytes = parked.headers().entrySet().stream()
                .mapToInt(header -> header.getKey().length() + header.getValue().length())
                .sum();
        byte[] body = new byte
                [(int) Math.min(here.transport().maxMessageSize(queue.address()), DEFAULT_SIZE_LIMIT) - headerBytes];
        new Random(1).nextBytes(body);
        here.send(queue, new Envelope(message("m").headers(), body));

        tap(queue, there).next().park(new Envelope(parked.headers(), body));

        assertThat(Arrays.mismatch(awaitDeadLetters(queue.source(), 1).get(0).body(), body))
                .as("the first byte that differs")
                .isEqualTo(-1);
    }

    @Check(ISupportsDeadLetter.class)
    void oneIdParkedTwiceGivesTwoLettersThatAreDeletedSeparately() {
        DestinationDeclaration queue = queue();
        Tap tap = tap(queue, here);
        for (String reason : List.of("first", "second")) {
            here.send(queue, message("twice"));
            tap.next().park(reason);
        }
        List<DeadLetter> letters = awaitDeadLetters(queue.source(), 2);
        assertThat(letters).extracting(DeadLetter::entryId).doesNotHaveDuplicates();

        assertThat(store(here).deleteDeadLetters(List.of(reference(letters.get(1)))))
                .isEqualTo(1);

        assertThat(awaitDeadLetters(queue.source(), 1)).containsExactly(letters.get(0));
        assertThat(store(there).deleteDeadLetters(letters)).isEqualTo(1);
        assertThat(store(there).replayDeadLetters(letters)).isZero();
        awaitDeadLetters(queue.source(), 0);
        tap.expectNothing();
    }

    @Check(ISupportsDeadLetter.class)
    void aReplayReachesOnlyTheFailedSubscriptionOnceAndWithoutItsHistory() {
        DestinationDeclaration failing = subscription("failing");
        DestinationDeclaration bystander = subscription("bystander");
        here.send(topic(), message("m").with("tenant", "acme"));
        Tap tap = tap(failing, here);
        Held held = tap.next();
        held.park(Held.withReason(held.envelope().with(MessageHeaders.ATTEMPTS, "10"), "max-attempts"));
        List<DeadLetter> letter =
                List.of(reference(awaitDeadLetters(failing.source(), 1).get(0)));
        awaitDeadLetters(bystander.source(), 0);

        assertThat(store(there).replayDeadLetters(letter)).isEqualTo(1);
        assertThat(store(here).replayDeadLetters(letter)).isZero();

        Held replayed = tap.next("m").complete();
        assertThat(replayed.count()).isEqualTo(1);
        assertThat(replayed.envelope().body()).isEqualTo(message("m").body());
        assertThat(replayed.envelope().headers())
                .containsEntry("tenant", "acme")
                .doesNotContainKeys(MessageHeaders.ATTEMPTS, MessageHeaders.DEAD_LETTER_REASON);
        tap.expectNothing();
        tap(bystander, there).expectOnly("m");
        awaitDeadLetters(failing.source(), 0);
    }

    @Check(ISupportsDeadLetter.class)
    void lettersArePagedOldestFirstAndFiltered() {
        DestinationDeclaration queue = queue();
        List<String> reasons = List.of("Timeout", "100% full", "time_out", "TIMEOUT again", "other");
        Tap tap = tap(queue, here);
        for (int i = 0; i < reasons.size(); i++) {
            here.send(queue, message("m" + i).with(MessageHeaders.TYPE, i % 2 == 0 ? "even" : "odd"));
            tap.next().park(reasons.get(i));
        }
        List<DeadLetter> letters = awaitDeadLetters(queue.source(), reasons.size());
        DeadLetterQuery all = DeadLetterQuery.all().withSource(queue.source());

        assertThat(ids(all)).containsExactly("m0", "m1", "m2", "m3", "m4");
        assertThat(ids(all.withPage(0, 2).nextPage())).containsExactly("m2", "m3");
        assertThat(ids(all.withPage(5, 2))).isEmpty();
        assertThat(ids(all.withType("even").withPage(1, 5))).containsExactly("m2", "m4");
        assertThat(ids(all.withText("timeOUT"))).containsExactly("m0", "m3");
        assertThat(ids(all.withText("%"))).containsExactly("m1");
        assertThat(ids(all.withText("_"))).containsExactly("m2");
        assertThat(ids(all.withText("M4"))).containsExactly("m4");
        assertThat(ids(all.withEntry(letters.get(3).source(), letters.get(3).entryId())))
                .containsExactly("m3");
        assertThat(ids(all.withEntry(letters.get(3).source(), "no such entry"))).isEmpty();
        assertThat(there.deadLetters(all.withoutBodies())).isEqualTo(letters);
        assertThat(ids(all.withParkedUntil(letters.get(0).parkedAt()))).contains("m0");
        assertThat(ids(all.withParkedUntil(letters.get(0).parkedAt().minusSeconds(1))))
                .isEmpty();
        assertThat(there.countDeadLetters(all.withPage(1, 2))).isEqualTo(5);
        assertThat(there.countDeadLetters(all.withType("odd").withText("again")))
                .isEqualTo(1);
    }

    @Check(ISupportsDeadLetter.class)
    void aQueryWithNoSourceCoversTheKnownOnesEvenIfSomeDoNotExist() {
        DestinationDeclaration queue = queue();
        DestinationDeclaration subscription = subscription("s");
        for (DestinationDeclaration source : List.of(queue, subscription)) {
            here.send(source, message("m").with(MessageHeaders.TYPE, name("type")));
            tap(source, here).next().park("rejected");
        }
        Set<Address.Source> known = Set.of(queue.source(), subscription.source(), new Address.Queue(name("missing")));

        eventually(() -> assertThat(
                        store(there).listDeadLetters(DeadLetterQuery.all().withType(name("type")), known))
                .extracting(DeadLetter::source)
                .containsExactlyInAnyOrder(queue.source(), subscription.source()));
    }

    private List<String> ids(DeadLetterQuery query) {
        return there.deadLetters(query).stream().map(DeadLetter::messageId).toList();
    }

    /** All that a console sends back of a letter. */
    private static DeadLetter reference(DeadLetter letter) {
        return new DeadLetter(letter.entryId(), letter.source(), Instant.EPOCH, Map.of(), new byte[0]);
    }

    private static ISupportsDeadLetter store(Client client) {
        return client.as(ISupportsDeadLetter.class);
    }
}

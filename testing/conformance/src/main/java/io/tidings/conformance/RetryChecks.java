package io.tidings.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidings.Address;
import io.tidings.ConsumerOptions;
import io.tidings.DeadLetter;
import io.tidings.DeadLetterQuery;
import io.tidings.InvalidMessageException;
import io.tidings.MessageHeaders;
import io.tidings.SendOptions;
import io.tidings.core.Messaging;
import io.tidings.spi.Envelope;
import io.tidings.spi.ISupportsDeadLetter;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;

/** Attempts are counted across nodes, restarts and crashes, and end in a dead letter. */
final class RetryChecks extends NodeChecks {
    record Refund(String id) {}

    /** No handler takes it. */
    static final class Unrelated {
        static {
            UNRELATED_WAS_TOUCHED.set(true);
        }

        private Unrelated() {}
    }

    private static final AtomicBoolean UNRELATED_WAS_TOUCHED = new AtomicBoolean();

    RetryChecks(Broker broker) {
        super(broker);
    }

    @Check(ISupportsDeadLetter.class)
    void threeAttemptsAreThreeOverRestartsAndNodes() {
        Recording<Order> handler = Recording.failing();
        while (handler.attempts().size() < 3) {
            int before = handler.attempts().size();
            try (Messaging node = node("retry.max-attempts=3", "retry.initial-delay=1s", "retry.max-delay=1s")) {
                node.queue().startConsumer(Order.class, handler);
                if (before == 0) {
                    node.queue().enqueue(new Order("1"), SendOptions.defaults().withHeader("tenant", "acme"));
                }
                eventually(() -> assertThat(handler.attempts()).hasSizeGreaterThan(before));
            }
        }

        DeadLetter letter = awaitDeadLetters(work, 1).get(0);

        assertThat(handler.attempts()).containsExactly(1, 2, 3);
        assertThat(handler.ids()).containsOnly(letter.messageId());
        assertThat(letter.reason()).startsWith("max-attempts").contains("out of stock");
        assertThat(letter.stackTrace()).contains(IllegalStateException.class.getName());
        assertThat(letter.headers()).containsEntry("tenant", "acme");
        assertThat(letter.body()).asString(UTF_8).isEqualTo("{\"id\":\"1\"}");
    }

    @Check(ISupportsDeadLetter.class)
    void aMessageThatKillsEveryNodeIsParkedAfterABoundedNumberOfRuns() {
        Recording<Order> handler = new Recording<>(message -> hang());
        DeadLetterQuery parked = DeadLetterQuery.all().withSource(work);
        do {
            int before = handler.ids().size();
            assertThat(before).as("runs: two unsuspected, and two by itself").isLessThanOrEqualTo(4);
            Messaging node = node("retry.max-attempts=2", "shutdown-timeout=0");
            node.queue().startConsumer(Order.class, handler);
            if (before == 0) {
                node.queue().enqueue(new Order("poison"));
            }
            eventually(() -> assertThat(handler.ids().size() + there.countDeadLetters(parked))
                    .isGreaterThan(before));
            crash(node);
        } while (there.countDeadLetters(parked) == 0);

        assertThat(awaitDeadLetters(work, 1).get(0).reason()).startsWith("crashed");
        assertThat(handler.messages().get(handler.ids().size() - 1).headers()).containsKey(MessageHeaders.ISOLATED);
    }

    @Check(ISupportsDeadLetter.class)
    void moreAttemptsThanABrokerAllowsByDefaultAreAllMade() {
        Recording<Order> handler = Recording.failing();
        Messaging node = node("retry.max-attempts=30", "retry.initial-delay=0");
        node.queue().startConsumer(Order.class, handler);

        node.queue().enqueue(new Order("1"));

        for (int reached = 5; reached <= 30; reached += 5) {
            int attempt = reached;
            eventually(() -> assertThat(handler.attempts()).contains(attempt));
        }
        awaitDeadLetters(work, 1);
        assertThat(handler.attempts())
                .isEqualTo(IntStream.rangeClosed(1, 30).boxed().toList());
    }

    @Check(ISupportsDeadLetter.class)
    void aReplayGivesTheFailedSubscriberAloneAFreshCount() {
        Recording<Order> failing = Recording.failing();
        Recording<Order> bystander = new Recording<>();
        Messaging node = node("retry.max-attempts=2");
        Address.Source source = node.pubSub()
                .subscribe(Order.class, failing, subscriber("failing"))
                .source();
        node.pubSub().subscribe(Order.class, bystander, subscriber("bystander"));
        String id = node.pubSub().publish(new Order("1"));
        DeadLetter first = awaitDeadLetters(source, 1).get(0);
        DeadLetterQuery query = DeadLetterQuery.all().withSource(source);

        assertThat(node.deadLetters().replayAll(query)).isEqualTo(1);

        awaitIds(failing, id, id, id, id);
        assertThat(failing.attempts()).containsExactly(1, 2, 1, 2);
        awaitDeadLetters(source, 1);
        assertThat(node.deadLetters().replay(first)).isFalse();
        assertThat(node.deadLetters().deleteAll(query)).isEqualTo(1);
        awaitIds(bystander, id, node.pubSub().publish(new Order("marker")));
    }

    @Check
    void aTypeThatAnOldNodeDoesNotKnowWaitsWithItsAttemptsIntactForANewNode() {
        String[] settings = {"retry.max-attempts=1", "retry.unmatched-max-attempts=100000"};
        Recording<Order> orders = new Recording<>();
        Messaging old = node(settings);
        old.queue().startConsumer(Order.class, orders);
        Messaging upgraded = node(settings);
        String refund = upgraded.queue().enqueue(new Refund("1"));
        awaitIds(orders, upgraded.queue().enqueue(new Order("1")));
        eventually(() -> assertThat(status(old).retried()).isGreaterThanOrEqualTo(2));

        Recording<Refund> refunds = new Recording<>();
        upgraded.queue().startConsumer(Refund.class, refunds);
        old.close();

        eventually(() -> assertThat(refunds.ids()).contains(refund));
        assertThat(refunds.attempts()).containsOnly(1);
    }

    @Check(ISupportsDeadLetter.class)
    void foreignMessagesBindOrAreParkedWithTheirBytesAndBuildNoUnrelatedClass() {
        Recording<Order> handler = new Recording<>();
        node("retry.unmatched-max-attempts=2").queue().startConsumer(Order.class, handler);
        byte[] json = "{\"id\": \"native\"}".getBytes(UTF_8);
        byte[] garbage = {'{', 0, -1};

        here.send(
                declare(work),
                new Envelope(
                        message("unrelated")
                                .with(MessageHeaders.TYPE, Unrelated.class.getName())
                                .headers(),
                        json),
                new Envelope(message("garbage").headers(), garbage),
                new Envelope(message("untyped").headers(), json));

        assertThat(awaitDeadLetters(work, 2))
                .satisfiesExactlyInAnyOrder(
                        letter -> assertThat(letter.reason() + letter.stackTrace())
                                .startsWith("no-handler")
                                .contains("Unrelated"),
                        letter -> {
                            assertThat(letter.reason()).startsWith("unreadable");
                            assertThat(letter.body()).isEqualTo(garbage);
                        });
        awaitIds(handler, "untyped");
        assertThat(handler.bodies()).containsExactly(new Order("native"));
        assertThat(UNRELATED_WAS_TOUCHED).isFalse();
    }

    @Check(ISupportsDeadLetter.class)
    void anOversizedMessageIsRefusedAndTheLargestOneCanStillBeRetriedAndParked() {
        int limit = (int) Math.min(here.transport().maxMessageSize(work), 1 << 21);
        Messaging node = node("max-message-size=" + limit, "retry.max-attempts=2");
        node.queue()
                .startConsumer(
                        message -> {
                            throw new VerboseException(8);
                        },
                        ConsumerOptions.defaults().withSource(work.name()));
        SendOptions options = SendOptions.defaults().withDestination(work.name());
        byte[] noise = new byte[limit + 1];
        new Random(1).nextBytes(noise);
        assertThatThrownBy(() -> node.queue().enqueue(noise, options)).isInstanceOf(InvalidMessageException.class);

        int size = limit;
        while (!accepts(node, Arrays.copyOf(noise, size), options)) {
            size -= 128;
        }

        DeadLetter letter = awaitDeadLetters(work, 1).get(0);
        assertThat(letter.body().length).isEqualTo(size);
        assertThat(letter.reason()).startsWith("max-attempts");
    }

    private static boolean accepts(Messaging node, byte[] body, SendOptions options) {
        try {
            node.queue().enqueue(body, options);
            return true;
        } catch (InvalidMessageException e) {
            return false;
        }
    }

    /** Fills all the room that the core gives to a reason and a stack trace, with text that needs escaping. */
    private static final class VerboseException extends RuntimeException {
        private static final long serialVersionUID = 1;

        VerboseException(int causes) {
            super("\"語\0\\😀".repeat(5_000), causes == 0 ? null : new VerboseException(causes - 1));
        }
    }
}

package io.tidings.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidings.Address;
import io.tidings.ConfigurationException;
import io.tidings.DestinationDeclaration;
import io.tidings.DestinationNotFoundException;
import io.tidings.Limits;
import io.tidings.SourceStatus;
import io.tidings.spi.ISupportsDeadLetter;
import io.tidings.spi.ISupportsInspection;
import io.tidings.spi.ISupportsProvisioning;
import io.tidings.spi.ISupportsTransactions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Creating, checking, inspecting and deleting destinations. */
final class ProvisioningChecks extends Checks {
    ProvisioningChecks(Broker broker) {
        super(broker);
    }

    @Check
    void aQueueThatDoesNotExistIsNamedAndNotCreatedByUsingIt() {
        DestinationDeclaration missing = declare(new Address.Queue(name("missing")));

        assertThatThrownBy(() -> here.send(missing, message("m")))
                .isInstanceOf(DestinationNotFoundException.class)
                .hasMessageContaining(name("missing"));
        assertThatThrownBy(() -> tap(missing, here)).isInstanceOf(DestinationNotFoundException.class);
        assertThat(here.validate(missing)).isNotEmpty();
        here.as(ISupportsProvisioning.class).delete(missing.source());
    }

    /** The core asks this way before it accepts a message for the outbox, which only a broker has. */
    @Check
    void aSendOfNoMessagesStoresNothingAndOnABrokerNamesAMissingDestination() {
        DestinationDeclaration queue = queue();

        here.send(queue);

        assertEmpty(queue);
        if (here.transport().isDurable() && !here.can(ISupportsTransactions.class)) {
            for (DestinationDeclaration missing : List.of(declare(new Address.Queue(name("missing"))), topic())) {
                assertThatThrownBy(() -> here.send(missing))
                        .isInstanceOf(DestinationNotFoundException.class)
                        .hasMessageContaining(missing.address().name());
            }
        }
    }

    @Check
    void validationNamesWhatIsMissingAndCreatesNothing() {
        DestinationDeclaration queue = declare(new Address.Queue(name("q")));
        DestinationDeclaration subscription = declareSubscription("s");

        for (Client client : List.of(here, there)) {
            assertThat(String.join("\n", client.validate(queue, subscription))).contains(name("q"), name("s"));
        }

        here.ensure(queue, subscription);
        assertThat(there.validate(queue, topic(), subscription)).isEmpty();
    }

    @Check
    void declaringAtOnceAndAgainKeepsTheMessages() {
        DestinationDeclaration queue = declare(new Address.Queue(name("q")));
        DestinationDeclaration subscription = declareSubscription("s");
        Stream.of(here, there, here)
                .map(client -> CompletableFuture.runAsync(() -> client.ensure(queue, subscription), OWN_THREAD))
                .toList()
                .forEach(CompletableFuture::join);
        here.send(queue, message("enqueued"));
        here.send(topic(), message("published"));

        // A mere sender declares no number of deliveries.
        there.ensure(queue.withMaxDeliveries(0), topic(), subscription);

        tap(queue, there).expectOnly("enqueued");
        tap(subscription, there).expectOnly("published");
    }

    @Check
    void similarAndAwkwardNamesStaySeparateOrAreRefused() {
        String longest = "x".repeat(Limits.MAX_NAME_LENGTH - name("1").length());
        List<DestinationDeclaration> queues = new ArrayList<>();
        for (String ending : List.of("a.b", "a_b", "A.b", "größe 注文/'%#*", longest + "1", longest + "2")) {
            try {
                queues.add(create(declare(new Address.Queue(name(ending)))));
            } catch (ConfigurationException | IllegalArgumentException refusal) {
                assertThat(refusal).hasMessageContaining(name(ending));
            }
        }

        queues.forEach(queue -> here.send(queue, message(queue.address().name())));

        List<Tap> taps = queues.stream().map(queue -> tap(queue, there)).toList();
        assertThat(queues).isNotEmpty();
        for (int i = 0; i < queues.size(); i++) {
            taps.get(i).expectOnly(queues.get(i).address().name());
        }
    }

    @Check
    void deletingAQueueFailsItsLiveReceiverAndANewOneStartsEmpty() {
        DestinationDeclaration queue = queue();
        here.send(queue, message("old"));
        Tap tap = tap(queue, there);
        tap.next("old");

        here.as(ISupportsProvisioning.class).delete(queue.source());

        assertThatThrownBy(() -> tap.poll(Integer.MAX_VALUE, timeout)).isInstanceOf(DestinationNotFoundException.class);
        tap.close();
        there.ensure(queue);
        assertEmpty(queue);
    }

    @Check
    void deletingASubscriptionDropsItsBacklogAndLeavesTheOthers() {
        DestinationDeclaration deleted = subscription("deleted");
        DestinationDeclaration kept = subscription("kept");
        here.send(topic(), message("before"));

        there.as(ISupportsProvisioning.class).delete(deleted.source());

        assertThat(here.validate(deleted)).isNotEmpty();
        here.send(topic(), message("between"));
        here.ensure(deleted);
        here.send(topic(), message("after"));
        tap(deleted, there).expectOnly("after");
        tap(kept, there).expectOnly("before", "between", "after");
    }

    @Check(ISupportsInspection.class)
    void inspectionCountsTheBacklogAndLeavesOutWhatDoesNotExist() {
        DestinationDeclaration queue = queue();
        Address.Queue missing = new Address.Queue(name("missing"));
        here.send(queue, messages(3));

        eventually(() -> assertThat(status(queue.source()).backlog()).isEqualTo(3));
        tap(queue, here).expectOnly(ids(messages(3)));
        eventually(() -> assertThat(status(queue.source()).backlog()).isZero());

        assertThat(status(queue.source()).idleFor()).isIn(null, Duration.ZERO);
        assertThat(there.as(ISupportsInspection.class).inspect(Set.of(missing)))
                .extracting(SourceStatus::source)
                .doesNotContain(missing);
    }

    @Check({ISupportsInspection.class, ISupportsDeadLetter.class})
    void inspectionCountsDeadLettersApartFromTheBacklog() {
        DestinationDeclaration subscription = subscription("s");
        here.send(topic(), message("m"));

        tap(subscription, here).next().park("rejected");

        eventually(() -> assertThat(status(subscription.source()))
                .extracting(SourceStatus::backlog, SourceStatus::deadLetters)
                .containsExactly(0L, 1L));
    }

    private SourceStatus status(Address.Source source) {
        return there.as(ISupportsInspection.class).inspect(Set.of(source)).stream()
                .filter(status -> status.source().equals(source))
                .findAny()
                .orElseThrow(() -> new AssertionError("Inspection does not show " + source + "."));
    }
}

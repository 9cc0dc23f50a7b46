package io.tidings.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidings.Address;
import io.tidings.DestinationDeclaration;
import io.tidings.spi.Envelope;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Topics and their subscriptions. */
final class TopicChecks extends Checks {
    TopicChecks(Broker broker) {
        super(broker);
    }

    @Check
    void everySubscriptionCollectsItsOwnCopyWhileNobodyListens() {
        List<DestinationDeclaration> subscriptions = List.of(subscription("a"), subscription("b"));
        Envelope[] published = messages(3);
        there.send(topic(), published);

        for (DestinationDeclaration subscription : subscriptions) {
            List<Held> held = tap(subscription, there).take(published.length);
            assertThat(held).extracting(Held::id).containsExactlyInAnyOrder(ids(published));
            assertThat(held).extracting(one -> one.delivery().source()).containsOnly(subscription.source());
            held.forEach(Held::complete);
        }
    }

    @Check
    void aSubscriptionGetsAllThatIsPublishedAfterAnotherInstanceDeclaredItAndNothingEarlier() {
        create(topic());
        here.send(topic(), message("unheard"));
        DestinationDeclaration early = subscription("early");
        here.send(topic(), message("before"));

        DestinationDeclaration late = declareSubscription("late");
        there.ensure(late);
        here.send(topic(), message("after"));

        tap(late, there).expectOnly("after");
        tap(early, there).expectOnly("before", "after");
    }

    @Check
    void aSubscriptionGoesOnCollectingAfterItsInstanceHasClosed() {
        DestinationDeclaration subscription = declareSubscription("s");
        Client leaving = connect(Map.of());
        leaving.ensure(subscription);
        here.send(topic(), message("first"));
        tap(subscription, leaving).next("first").complete();
        leaving.close();

        here.send(topic(), message("second"));
        there.ensure(subscription);

        tap(subscription, there).expectOnly("second");
    }

    @Check
    void whatIsSentOrRedeliveredToOneSubscriptionReachesNoOther() {
        DestinationDeclaration failing = subscription("failing");
        Tap tap = tap(failing, there);
        Tap bystander = tap(subscription("bystander"), there);
        here.send(topic(), message("event"));
        tap.next("event").redeliver(1, Duration.ofMillis(100));
        here.send(failing, message("direct"));
        tap.expectOnly("event", "direct");

        here.send(topic(), message("marker"));

        bystander.expectOnly("event", "marker");
    }

    @Check
    void aQueueAndATopicWithOneNameAreSeparate() {
        DestinationDeclaration subscription = subscription("s");
        DestinationDeclaration queue =
                create(declare(new Address.Queue(topic().address().name())));

        here.send(queue, message("enqueued"));
        here.send(topic(), message("published"));

        tap(queue, there).expectOnly("enqueued");
        tap(subscription, there).expectOnly("published");
    }

    @Check
    void subscriptionsWithOneNameOnTwoTopicsAreSeparate() {
        DestinationDeclaration subscription = subscription("s");
        Address.Topic otherTopic = new Address.Topic(name("other"));
        DestinationDeclaration other =
                create(declare(otherTopic.subscription(subscription.address().name())));

        here.send(topic(), message("one"));
        here.send(DestinationDeclaration.of(otherTopic), message("two"));

        tap(subscription, there).expectOnly("one");
        tap(other, there).expectOnly("two");
    }

    @Check
    void aTemporarySubscriptionGetsEventsAndGoesWithItsInstance() {
        DestinationDeclaration temporary = declareSubscription("s").withTemporary(true);
        Client leaving = connect(Map.of());
        leaving.ensure(temporary);
        here.send(topic(), message("event"));
        Tap tap = tap(temporary, leaving);
        tap.next("event").redeliver(1, Duration.ZERO);
        tap.expectOnly("event");

        tap.close();
        leaving.close();

        eventually(
                () -> assertThat(there.validate(temporary.withTemporary(false))).isNotEmpty());
    }
}

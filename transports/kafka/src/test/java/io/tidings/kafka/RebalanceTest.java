package io.tidings.kafka;

import static io.tidings.kafka.Node.ids;
import static io.tidings.kafka.Node.keyed;
import static io.tidings.kafka.Node.look;
import static io.tidings.kafka.Node.take;
import static io.tidings.kafka.Site.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidings.spi.Delivery;
import io.tidings.spi.IMessageReceiver;
import io.tidings.testing.services.Kafka;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Nodes that come and go while messages are held. The queue's one partition goes to the first client id. */
class RebalanceTest {
    private static final String FIRST = "kafka.client.client.id=a";
    private static final String SECOND = "kafka.client.client.id=b";

    private final Site site = new Site(Kafka.shared(), "kafka.partitions=1");

    @AfterEach
    void close() throws Exception {
        site.close();
    }

    @Test
    void aHandlerThatTakesThriceThePollLimitKeepsItsMessageWhileANodeJoinsAndLeaves() {
        Duration pollLimit = Duration.ofSeconds(3);
        String limited = "kafka.client.max.poll.interval.ms=" + pollLimit.toMillis();
        Node slow = site.nodeWithQueue(SECOND, limited);
        slow.enqueue(List.of(keyed("k", "slow"), keyed("k", "next")));
        IMessageReceiver receiver = slow.open();
        List<Delivery> held = take(receiver, 1);
        Set<String> alone = site.members();

        try (IMessageReceiver visitor = site.node(FIRST, limited).open()) {
            eventually().until(() -> site.members().size() == 2);
            Set<String> both = site.members();
            eventually().during(pollLimit.multipliedBy(2)).until(() -> {
                assertThat(look(visitor)).isEmpty();
                assertThat(site.members()).isEqualTo(both);
                return true;
            });
        }
        eventually().during(pollLimit).until(() -> site.members().equals(alone));

        assertThat(site.committed()).isZero();
        slow.complete(held);
        assertThat(take(receiver, 1))
                .singleElement()
                .returns("next", next -> next.envelope().id())
                .returns(1, Delivery::count);
    }

    @Test
    void theNextOwnerWaitsForWhatIsHeldAndRepeatsNothing() {
        Node leaving = site.nodeWithQueue(SECOND);
        leaving.enqueue(List.of(keyed("k", "held"), Node.message("done"), keyed("k", "waiting")));
        List<Delivery> taken = take(leaving.open(), 2);
        leaving.complete(taken.subList(1, 2));

        IMessageReceiver next = site.node(FIRST).open();
        eventually().until(() -> site.members().size() == 2);
        assertThat(look(next)).isEmpty();
        leaving.complete(taken.subList(0, 1));

        assertThat(take(next, 1))
                .singleElement()
                .returns("waiting", delivery -> delivery.envelope().id())
                .returns(1, Delivery::count);
    }

    @Test
    void aHandlerThatHangsHoldsUpTheNextOwnerOnlyUntilTheHandoverTimeout() {
        Node hanging = site.nodeWithQueue(SECOND, "kafka.handover-timeout=500ms");
        hanging.enqueue(Node.numbered(1));
        List<Delivery> held = take(hanging.open(), 1);

        List<Delivery> again = take(site.node(FIRST).open(), 1);

        assertThat(again).extracting(Delivery::count).containsExactly(2);
        assertThat(hanging.transport().complete(held)).isEqualTo(held);
    }

    @Test
    void aCleanCloseRepeatsNothingThatWasSettledBeyondTheCommitPoint() {
        Node node = site.nodeWithQueue();
        node.enqueue(Node.numbered(2_000));
        List<Delivery> unsettled;
        try (IMessageReceiver receiver = node.open()) {
            Map<Boolean, List<Delivery>> split = take(receiver, 2_000).stream()
                    .collect(Collectors.partitioningBy(
                            delivery -> delivery.envelope().id().endsWith("5")));
            node.complete(split.get(false));
            unsettled = split.get(true);
        }
        assertThat(site.committed()).isEqualTo(5);

        IMessageReceiver next = node.open();

        assertThat(ids(take(next, unsettled.size()))).isEqualTo(ids(unsettled));
        assertThat(look(next)).isEmpty();
    }

    @Test
    void workBeyondAStuckRecordStopsAtTheWindowAndGoesOnWhenItIsSettled() {
        Node node = site.nodeWithQueue("kafka.window=40");
        node.enqueue(Node.numbered(200));
        IMessageReceiver receiver = node.open();
        List<Delivery> stuck = take(receiver, 1);
        node.complete(take(receiver, 39));

        assertThat(look(receiver)).isEmpty();
        node.complete(stuck);

        assertThat(ids(take(receiver, 1))).containsExactly("40");
    }
}

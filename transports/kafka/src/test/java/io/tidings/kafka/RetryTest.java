package io.tidings.kafka;

import static io.tidings.kafka.Node.ids;
import static io.tidings.kafka.Node.keyed;
import static io.tidings.kafka.Node.look;
import static io.tidings.kafka.Node.take;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidings.Address;
import io.tidings.DestinationDeclaration;
import io.tidings.MessageHeaders;
import io.tidings.spi.Delivery;
import io.tidings.spi.IMessageReceiver;
import io.tidings.testing.services.Kafka;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class RetryTest {
    private final Site site = new Site(Kafka.shared(), "kafka.partitions=1");

    @AfterEach
    void close() throws Exception {
        site.close();
    }

    @Test
    void moreLongDelaysThanTheWindowHoldsDoNotHoldUpAShortOne() {
        Node node = site.nodeWithQueue("kafka.window=8");
        node.enqueue(Node.numbered(41));
        IMessageReceiver receiver = node.open();
        for (int batch = 0; batch < 10; batch++) {
            node.retry(take(receiver, 4), Duration.ofMinutes(10));
        }

        node.retry(take(receiver, 1), Duration.ofMillis(100));

        assertThat(ids(take(receiver, 1))).containsExactly("40");
    }

    @Test
    void aForeignMessageThatLooksLikeANoteIsRetriedAllTheSame() {
        Node node = site.nodeWithQueue();
        node.enqueue(List.of(Node.message("odd").with("message.kafka.note_on", "anything")));
        IMessageReceiver receiver = node.open();

        node.retry(take(receiver, 1), Duration.ZERO);

        assertThat(ids(take(receiver, 1))).containsExactly("odd");
    }

    @Test
    void thousandsOfKeysKeepTheirAttemptsAndDelaysOverARestart() {
        int keys = 3_000;
        Node node = site.nodeWithQueue();
        node.enqueue(IntStream.range(0, 2 * keys)
                .mapToObj(i -> keyed("k" + i % keys, "" + i))
                .toList());
        List<Delivery> first;
        try (IMessageReceiver receiver = node.open()) {
            first = take(receiver, keys);
            node.retry(first.subList(0, keys / 2), Duration.ofHours(1));
            node.retry(first.subList(keys / 2, keys), Duration.ofMillis(300));
        }

        IMessageReceiver restarted = site.node().open();

        List<Delivery> due = take(restarted, keys / 2);
        assertThat(Set.copyOf(ids(due))).isEqualTo(Set.copyOf(ids(first.subList(keys / 2, keys))));
        assertThat(due)
                .allMatch(again -> again.count() == 1
                        && "1".equals(again.envelope().headers().get(MessageHeaders.ATTEMPTS)));
        assertThat(look(restarted)).isEmpty();
    }

    @Test
    void aMessageSentToOneSubscriptionWaitsForItsKeyOnWhicheverNodeHoldsThat() {
        Address.Subscription subscription = new Address.Topic("events").subscription("billing");
        DestinationDeclaration declared = DestinationDeclaration.of(subscription);
        Node node = site.node("kafka.partitions=4");
        node.transport().ensure(List.of(declared));
        List<IMessageReceiver> receivers = List.of(
                node.transport().openReceiver(declared), site.node().transport().openReceiver(declared));
        Supplier<List<Delivery>> lookAtBoth = () ->
                receivers.stream().flatMap(receiver -> look(receiver).stream()).toList();
        assertThat(lookAtBoth.get()).isEmpty();
        node.send(
                subscription.topic(),
                IntStream.range(0, 12)
                        .mapToObj(i -> keyed("k" + i, "published"))
                        .toList());
        List<Delivery> held = new ArrayList<>();
        Site.eventually().until(() -> held.addAll(lookAtBoth.get()) && held.size() == 12);

        node.send(
                subscription,
                IntStream.range(0, 12).mapToObj(i -> keyed("k" + i, "replayed")).toList());

        assertThat(lookAtBoth.get()).isEmpty();
        node.complete(held);
        List<Delivery> replayed = new ArrayList<>();
        Site.eventually().until(() -> replayed.addAll(lookAtBoth.get()) && replayed.size() == 12);
        assertThat(ids(replayed)).containsOnly("replayed");
    }
}

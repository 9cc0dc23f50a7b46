package io.tidings.kafka;

import static io.tidings.kafka.Node.ids;
import static io.tidings.kafka.Node.take;
import static io.tidings.kafka.Site.QUEUE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidings.Address;
import io.tidings.ConfigurationException;
import io.tidings.DeadLetterQuery;
import io.tidings.DestinationDeclaration;
import io.tidings.DestinationNotFoundException;
import io.tidings.IQueue;
import io.tidings.SendOptions;
import io.tidings.SourceStatus;
import io.tidings.spi.Delivery;
import io.tidings.spi.IMessageReceiver;
import io.tidings.spi.Parking;
import io.tidings.testing.services.Kafka;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Topics as operators and other producers see and change them. */
class TopicsTest {
    private final Site site = new Site(Kafka.shared(), "kafka.partitions=1");

    @AfterEach
    void close() throws Exception {
        site.close();
    }

    @Test
    void withoutTopologyASendToAMissingQueueNamesItAndCreatesNothing() {
        IQueue queue = site.start("topology=none").queue();

        assertThatThrownBy(() -> queue.enqueue("text", SendOptions.defaults().withDestination("nowhere")))
                .isInstanceOf(DestinationNotFoundException.class)
                .hasMessageContaining("queue 'nowhere'");
        assertThat(topics()).isEmpty();
    }

    @Test
    void recordsThatKafkaRemovedUnreadAreReportedAndTheRestDelivered() {
        Node node = site.nodeWithQueue();
        node.enqueue(Node.numbered(10));
        try (IMessageReceiver receiver = node.open()) {
            node.complete(take(receiver, 2));
        }
        // This moves the start of the log as retention does.
        site.admin(admin -> admin.deleteRecords(Map.of(site.firstPartition(), RecordsToDelete.beforeOffset(7)))
                .all());
        List<String> errors = new CopyOnWriteArrayList<>();
        var logger = java.util.logging.Logger.getLogger(Takeover.class.getName());
        Handler handler = new java.util.logging.StreamHandler() {
            @Override
            public synchronized void publish(LogRecord record) {
                if (record.getLevel().equals(java.util.logging.Level.SEVERE)
                        && record.getMessage().contains(site.prefix())) {
                    errors.add(record.getMessage());
                }
            }
        };
        logger.addHandler(handler);
        try {
            assertThat(ids(take(node.open(), 3))).containsExactly("7", "8", "9");
        } finally {
            logger.removeHandler(handler);
        }

        assertThat(errors)
                .singleElement()
                .asString()
                .contains("5 message(s) of queue 'work' are LOST", "offsets 2 to 6");
    }

    @Test
    void aSubscriptionThatHasLostItsOffsetsStartsAtTheEarliestRecord() {
        DestinationDeclaration declared =
                DestinationDeclaration.of(new Address.Topic("events").subscription("billing"));
        Node node = site.node();
        node.transport().ensure(List.of(declared));
        node.send(new Address.Topic("events"), Node.numbered(1));
        site.admin(admin -> admin.deleteConsumerGroups(List.of(site.names().group(declared.source())))
                .all());

        node.transport().ensure(List.of(declared));

        assertThat(ids(take(node.transport().openReceiver(declared), 1))).containsExactly("0");
    }

    @Test
    void inspectionFindsTheSubscriptionsOfOtherApplicationsAndTheAgeOfAKnownBacklog() {
        Node node = site.node();
        assertThat(node.transport().inspect(Set.of())).isEmpty();
        Address.Subscription forgotten = new Address.Topic("events").subscription("forgotten");
        node.transport().ensure(List.of(DestinationDeclaration.of(forgotten), DestinationDeclaration.of(QUEUE)));
        node.send(forgotten.topic(), Node.numbered(2));
        long anHourAgo = Instant.now().minus(Duration.ofHours(1)).toEpochMilli();
        site.produce(
                List.of(new ProducerRecord<>(site.names().main(QUEUE), 0, anHourAgo, null, new byte[1])), Map.of());

        List<SourceStatus> statuses = site.node().transport().inspect(Set.of(QUEUE));

        assertThat(statuses).extracting(SourceStatus::source).containsExactly(QUEUE, forgotten);
        assertThat(statuses).extracting(SourceStatus::backlog).containsExactly(1L, 2L);
        assertThat(statuses.get(0).oldestAge()).isBetween(Duration.ofHours(1), Duration.ofHours(2));
    }

    @Test
    void aTemporarySubscriptionPutsNothingOnTheBroker() {
        Address.Topic topic = new Address.Topic("events");
        DestinationDeclaration temporary =
                DestinationDeclaration.of(topic.subscription("mine")).withTemporary(true);
        Node node = site.node();
        node.transport().ensure(List.of(temporary));
        node.send(topic, Node.numbered(1));
        IMessageReceiver receiver = node.transport().openReceiver(temporary);

        node.retry(take(receiver, 1), Duration.ofMillis(10));
        node.complete(take(receiver, 1));

        assertThat(topics()).containsExactly(site.prefix() + "events");
        var groups = site.admin(admin -> admin.listGroups().all());
        assertThat(groups).noneMatch(group -> group.groupId().startsWith(site.prefix()));
    }

    @Test
    void foreignRecordsGetStableIdsAndKeepTheOrderOfTheirKeys() {
        Node node = site.nodeWithQueue();
        String topic = site.names().main(QUEUE);
        byte[] binaryKey = {0, -1, -2};
        site.produce(
                List.of(
                        new ProducerRecord<>(topic, binaryKey, new byte[] {1}),
                        new ProducerRecord<>(topic, binaryKey, null)),
                Map.of());
        List<String> firstTime;
        try (IMessageReceiver receiver = node.open()) {
            firstTime = ids(take(receiver, 1));
            assertThat(Node.look(receiver)).isEmpty();
        }

        IMessageReceiver receiver = node.open();
        List<Delivery> again = take(receiver, 1);
        node.complete(again);

        assertThat(ids(again)).isEqualTo(firstTime);
        assertThat(take(receiver, 1).get(0).envelope().body()).isEmpty();
    }

    @Test
    void aForeignRecordThatFittedOnlyCompressedCanBeParked() {
        Node node = site.nodeWithQueue();
        site.produce(
                List.of(new ProducerRecord<>(site.names().main(QUEUE), new byte[3 << 20])),
                Map.of("compression.type", "gzip", "max.request.size", 4 << 20));
        Delivery large = take(node.open(), 1).get(0);

        assertThat(node.transport().deadLetter(List.of(new Parking(large, large.envelope()))))
                .isEmpty();

        assertThat(node.transport()
                        .listDeadLetters(DeadLetterQuery.all(), Set.of(QUEUE))
                        .get(0)
                        .body()
                        .length)
                .isEqualTo(3 << 20);
    }

    @Test
    void validationNamesADeadLetterTopicThatExpiresAndARetryTopicWithTooFewPartitions() {
        site.admin(admin -> admin.createTopics(site.names().owned(QUEUE).stream()
                        .map(name -> new NewTopic(name, 1, (short) 1))
                        .toList())
                .all());
        Node node = site.node();

        Site.eventually()
                .untilAsserted(() -> assertThat(
                                String.join("\n", node.transport().validate(List.of(DestinationDeclaration.of(QUEUE)))))
                        .contains(
                                "work--queue--dead to have cleanup.policy=compact",
                                "work--queue--retry to have 6 partitions"));
    }

    @Test
    void moreReplicasThanBrokersAreRefusedWithTheTopicsName() {
        assertThatThrownBy(() -> site.nodeWithQueue("kafka.replication-factor=3"))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll("work--queue", "replication factor");
    }

    @Test
    void aThreadWhoseContextClassLoaderSeesNothingCanUseTheTransport() {
        Thread thread = Thread.currentThread();
        ClassLoader before = thread.getContextClassLoader();
        ClassLoader blind = new ClassLoader(null) {};
        thread.setContextClassLoader(blind);
        try {
            Node node = site.nodeWithQueue();
            node.enqueue(Node.numbered(1));

            assertThat(ids(take(node.open(), 1))).containsExactly("0");
            assertThat(thread.getContextClassLoader()).isSameAs(blind);
        } finally {
            thread.setContextClassLoader(before);
        }
    }

    private List<String> topics() {
        return site.admin(admin -> admin.listTopics().names()).stream()
                .filter(name -> name.startsWith(site.prefix()))
                .toList();
    }
}

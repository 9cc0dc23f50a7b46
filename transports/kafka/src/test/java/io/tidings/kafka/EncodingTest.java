package io.tidings.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidings.Address;
import io.tidings.MessageHeaders;
import io.tidings.spi.Envelope;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.internals.Topic;
import org.apache.kafka.common.record.TimestampType;
import org.junit.jupiter.api.Test;

/** What is written to Kafka, without a broker: checkpoints, names and headers. */
class EncodingTest {
    private final Random random = new Random(7);

    @Test
    void aCheckpointFitsTheBrokersLimitAndLosesOnlyItsFarEnd() {
        for (int round = 0; round < 100; round++) {
            byte[] states = new byte[random.nextInt(round % 2 == 0 ? 2_000 : 60_000)];
            for (int i = 0; i < states.length; i++) {
                states[i] = (byte) (random.nextBoolean() ? Checkpoint.SETTLED : random.nextInt(3));
            }
            Checkpoint written =
                    new Checkpoint(random.nextInt(1 << 30), "a member", 32_768, random.nextInt(1_000), states);

            OffsetAndMetadata committed = written.encode();
            Checkpoint read = Checkpoint.decode(committed);

            assertThat(committed.metadata()).hasSizeLessThanOrEqualTo(4_096);
            assertThat(read).usingRecursiveComparison().ignoringFields("states").isEqualTo(written);
            assertThat(read.states())
                    .isEqualTo(Arrays.copyOf(states, read.states().length))
                    .hasSizeGreaterThanOrEqualTo(Math.min(2_000, states.length));
        }
    }

    @Test
    void anOffsetThatAnotherToolCommittedStandsByItself() {
        for (String metadata : List.of("", "reset by hand", "tidings1 5 7 not-base-64 owner")) {
            assertThat(Checkpoint.decode(new OffsetAndMetadata(12, metadata)))
                    .usingRecursiveComparison()
                    .isEqualTo(Checkpoint.at(12));
        }
    }

    @Test
    void everyAddressHasLegalTopicsOfItsOwn() {
        Names names = new Names("");
        Map<String, Address> owners = new HashMap<>();
        for (int round = 0; round < 1_500; round++) {
            Address.Topic topic = new Address.Topic(name());
            for (Address address : List.of(topic, new Address.Queue(name()), topic.subscription(name()))) {
                for (String mapped : address instanceof Address.Source source
                        ? names.owned(source)
                        : List.of(names.target(address))) {
                    Topic.validate(mapped);
                    assertThat(owners.computeIfAbsent(mapped, _ -> address)).isEqualTo(address);
                    assertThat(names.sourceOfDead(mapped)).isIn(Optional.empty(), Optional.of(address));
                }
            }
        }
    }

    @Test
    void headersComeBackUnchanged() {
        for (int round = 0; round < 500; round++) {
            Map<String, String> headers = new HashMap<>(Map.of(MessageHeaders.ID, "id"));
            IntStream.range(0, random.nextInt(10)).forEach(i -> headers.put(text(), text()));
            ProducerRecord<byte[], byte[]> sent = Records.toRecord("topic", new Envelope(headers, new byte[0]));

            var received = new ConsumerRecord<>(
                    "topic",
                    0,
                    0,
                    0,
                    TimestampType.CREATE_TIME,
                    0,
                    0,
                    sent.key(),
                    sent.value(),
                    sent.headers(),
                    Optional.empty());

            assertThat(Records.toEnvelope(received).headers()).isEqualTo(headers);
        }
    }

    @Test
    void theRecordKeyIsThePartitionKeyElseTheCorrelationIdElseTheMessageId() {
        Envelope plain = Node.message("id");
        Envelope correlated = plain.with(MessageHeaders.CORRELATION_ID, "correlation");

        assertThat(Stream.of(correlated.with(MessageHeaders.PARTITION_KEY, "key"), correlated, plain))
                .map(envelope -> new String(Records.toRecord("topic", envelope).key(), UTF_8))
                .containsExactly("key", "correlation", "id");
    }

    private String name() {
        List<String> pieces =
                List.of("a", "A", "-", "--", ".", "_", "queue", "sub", "retry", "dead", "ü/", "x".repeat(60));
        return random.ints(1 + random.nextInt(3), 0, pieces.size())
                .mapToObj(pieces::get)
                .collect(Collectors.joining());
    }

    private String text() {
        int[] letters = random.ints(random.nextInt(20), 0, random.nextBoolean() ? 0x100 : 0x20000)
                .filter(letter -> Character.getType(letter) != Character.SURROGATE)
                .toArray();
        return new String(letters, 0, letters.length);
    }
}

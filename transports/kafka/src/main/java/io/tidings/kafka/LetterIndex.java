package io.tidings.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidings.Address;
import io.tidings.DeadLetter;
import io.tidings.MessageHeaders;
import io.tidings.spi.Envelope;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;

/**
 * Which letters of one source are still parked, with as much of each as a query looks at. It follows the topic, so
 * each look reads only what is new. Not thread-safe.
 */
final class LetterIndex {
    /** Far shorter than compaction keeps a tombstone, which the index must not miss. */
    private static final long LIFETIME = TimeUnit.MINUTES.toNanos(10);

    private static final Set<String> QUERIED =
            Set.of(MessageHeaders.ID, MessageHeaders.TYPE, MessageHeaders.DEAD_LETTER_REASON);
    private static final byte[] NO_BODY = {};

    /** @param summary the letter without its body and most of its headers */
    record Item(long offset, DeadLetter summary) {}

    private final Address.Source source;
    private final TopicPartition partition;
    private final Uuid topicId;
    private final long madeAt = System.nanoTime();

    /** By entry id, in offset order. */
    private final Map<String, Item> items = new LinkedHashMap<>();

    private long next;

    LetterIndex(Address.Source source, String topic, Uuid topicId) {
        this.source = source;
        this.partition = new TopicPartition(topic, 0);
        this.topicId = topicId;
    }

    boolean isExpired() {
        return System.nanoTime() - madeAt > LIFETIME;
    }

    /** False once the topic has been deleted and made again. */
    boolean follows(Uuid id) {
        return topicId.equals(id);
    }

    /** The parked letters that pass a test, oldest first. */
    List<Item> find(LogReader log, Predicate<DeadLetter> test) {
        log.scan(partition, next, record -> {
            DeadLetter letter = toLetter(record);
            items.remove(letter.entryId());
            if (record.value() != null) {
                Map<String, String> headers = new HashMap<>(letter.headers());
                headers.keySet().retainAll(QUERIED);
                items.put(
                        letter.entryId(),
                        new Item(
                                record.offset(),
                                new DeadLetter(
                                        letter.entryId(), source, letter.parkedAt(), Map.copyOf(headers), NO_BODY)));
            }
            next = record.offset() + 1;
            return true;
        });
        return items.values().stream().filter(item -> test.test(item.summary())).toList();
    }

    /** Reads whole letters, for items in the order in which they were found. */
    List<DeadLetter> load(LogReader log, List<Item> wanted) {
        long[] offsets = wanted.stream().mapToLong(Item::offset).toArray();
        List<DeadLetter> letters = new ArrayList<>();
        if (offsets.length > 0) {
            log.scan(partition, offsets[0], record -> {
                if (Arrays.binarySearch(offsets, record.offset()) >= 0) {
                    letters.add(toLetter(record));
                }
                return record.offset() < offsets[offsets.length - 1];
            });
        }
        return letters;
    }

    private DeadLetter toLetter(ConsumerRecord<byte[], byte[]> record) {
        Envelope envelope = Records.toEnvelope(record);
        Instant parkedAt = Instant.ofEpochMilli(record.timestamp());
        String stated = envelope.headers().get(MessageHeaders.DEAD_LETTER_TIME);
        try {
            parkedAt = stated == null ? parkedAt : Instant.parse(stated);
        } catch (DateTimeParseException foreign) {
            // The record's own time is as good.
        }
        String id = record.key() == null ? "" : new String(record.key(), UTF_8);
        return new DeadLetter(id, source, parkedAt, envelope.headers(), envelope.body());
    }
}

package io.tidings.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.tidings.Limits;
import io.tidings.MessageHeaders;
import io.tidings.spi.Envelope;
import io.tidings.spi.NameMapping;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;

/** Converts between envelopes and records: the body is the value, and headers are UTF-8. */
final class Records {
    /** What a record needs beyond its body and headers: its key, the lengths of its parts, and its batch's header. */
    static final int OVERHEAD = 2_048;

    private static final int HEADER_OBJECTS = 112;
    private static final byte[] EMPTY = {};

    private Records() {}

    /** A record whose key chooses its partition. */
    static ProducerRecord<byte[], byte[]> toRecord(String topic, Envelope envelope) {
        String key = envelope.partitionKey();
        if (key == null) {
            key = envelope.headers().get(MessageHeaders.CORRELATION_ID);
        }
        return toRecord(topic, null, key == null ? envelope.id() : key, envelope);
    }

    static ProducerRecord<byte[], byte[]> toRecord(
            String topic, @Nullable Integer partition, @Nullable String key, Envelope envelope) {
        Headers headers = new RecordHeaders();
        envelope.headers().forEach((name, value) -> headers.add(name, value.getBytes(UTF_8)));
        return new ProducerRecord<>(
                topic, partition, key == null ? null : key.getBytes(UTF_8), envelope.body(), headers);
    }

    /** The headers are a new map, which the caller may change before anyone else sees it. */
    static Envelope toEnvelope(ConsumerRecord<byte[], byte[]> record) {
        Map<String, String> headers = new HashMap<>(8);
        for (Header header : record.headers()) {
            byte[] value = header.value();
            headers.put(header.key(), value == null ? "" : new String(value, UTF_8));
        }
        String id = headers.get(MessageHeaders.ID);
        if (id == null || id.isBlank()) {
            adopt(record, headers);
        }
        return new Envelope(headers, requireNonNullElse(record.value(), EMPTY));
    }

    /** Roughly the bytes that a record's envelope takes in memory. */
    static int heapSize(ConsumerRecord<byte[], byte[]> record) {
        int size = Math.max(0, record.serializedValueSize());
        for (Header header : record.headers()) {
            byte[] value = header.value();
            size += HEADER_OBJECTS + header.key().length() + (value == null ? 0 : value.length);
        }
        return size;
    }

    /** Tells a record from all others, also from those of an earlier topic of the same name. */
    static String identify(TopicPartition partition, long offset, long timestamp) {
        return NameMapping.digest(partition.toString(), Long.toString(offset), Long.toString(timestamp));
    }

    /** A foreign record gets a stable id, and its key keeps the order that its producer expects of Kafka. */
    private static void adopt(ConsumerRecord<byte[], byte[]> record, Map<String, String> headers) {
        TopicPartition partition = new TopicPartition(record.topic(), record.partition());
        headers.put(MessageHeaders.ID, identify(partition, record.offset(), record.timestamp()));
        if (record.key() != null && record.key().length > 0) {
            String key = new String(record.key(), UTF_8);
            boolean readable = key.length() <= Limits.MAX_NAME_LENGTH
                    && key.chars().noneMatch(letter -> letter == 0xFFFD || Character.isISOControl(letter));
            headers.putIfAbsent(
                    MessageHeaders.PARTITION_KEY,
                    readable ? key : NameMapping.digest(HexFormat.of().formatHex(record.key())));
        }
    }
}

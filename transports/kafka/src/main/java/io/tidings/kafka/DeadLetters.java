package io.tidings.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.tidings.Address;
import io.tidings.DeadLetter;
import io.tidings.DeadLetterQuery;
import io.tidings.MessageHeaders;
import io.tidings.spi.Envelope;
import io.tidings.spi.OutgoingMessage;
import io.tidings.spi.Parking;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/**
 * The dead letters of each source are a compacted topic of one partition. A letter's key names the record that failed,
 * so parking that record twice makes one letter, and a tombstone deletes it.
 */
record DeadLetters(Broker broker) {
    void store(Address.Source source, List<Parking> parkings) {
        String topic = broker.names().dead(source);
        broker.publisher().write(source, parkings, parking -> {
            Entry entry = Receipt.of(parking.delivery()).entry;
            return Records.toRecord(
                    topic,
                    0,
                    Records.identify(entry.lane.partition, entry.offset, entry.timestamp),
                    parking.envelope());
        });
    }

    List<DeadLetter> list(DeadLetterQuery query, Set<Address.Source> known) {
        List<DeadLetter> page = new ArrayList<>();
        long skip = query.offset();
        for (Address.Source source : sources(query, known)) {
            if (page.size() < query.limit()) {
                Collection<Long> matches = index(source, query::matches).values();
                page.addAll(load(
                        source,
                        matches.stream()
                                .sorted()
                                .skip(skip)
                                .limit(query.limit() - page.size())
                                .toList()));
                skip = Math.max(0, skip - matches.size());
            }
        }
        return page;
    }

    long count(DeadLetterQuery query, Set<Address.Source> known) {
        return sources(query, known).stream()
                .mapToLong(source -> index(source, query::matches).size())
                .sum();
    }

    int remove(List<DeadLetter> letters, boolean replay) {
        Map<Address.Source, Set<String>> wanted = letters.stream()
                .collect(Collectors.groupingBy(
                        DeadLetter::source, Collectors.mapping(DeadLetter::entryId, Collectors.toSet())));
        int removed = 0;
        for (Address.Source source : existing(wanted.keySet())) {
            Set<String> ids = requireNonNull(wanted.get(source));
            Map<String, Long> parked = index(source, letter -> ids.contains(letter.entryId()));
            if (replay && !parked.isEmpty()) {
                List<DeadLetter> stored =
                        load(source, parked.values().stream().sorted().toList());
                broker.publisher()
                        .send(
                                source,
                                stored.stream()
                                        .map(Envelope::replayOf)
                                        .map(OutgoingMessage::of)
                                        .toList());
            }
            String topic = broker.names().dead(source);
            broker.publisher()
                    .write(
                            source,
                            List.copyOf(parked.keySet()),
                            id -> new ProducerRecord<>(topic, 0, id.getBytes(UTF_8), null));
            removed += parked.size();
        }
        return removed;
    }

    /** The offsets of the letters that are still parked and pass a test, by their ids. It keeps no bodies. */
    private Map<String, Long> index(Address.Source source, Predicate<DeadLetter> test) {
        Map<String, Long> offsets = new HashMap<>();
        broker.log().scan(partition(source), 0, record -> {
            DeadLetter letter = toLetter(source, record);
            offsets.compute(
                    letter.entryId(),
                    (id, earlier) -> record.value() != null && test.test(letter) ? record.offset() : null);
            return true;
        });
        return offsets;
    }

    private List<DeadLetter> load(Address.Source source, List<Long> ascendingOffsets) {
        List<DeadLetter> letters = new ArrayList<>();
        if (!ascendingOffsets.isEmpty()) {
            long last = ascendingOffsets.get(ascendingOffsets.size() - 1);
            broker.log().scan(partition(source), ascendingOffsets.get(0), record -> {
                if (Collections.binarySearch(ascendingOffsets, record.offset()) >= 0) {
                    letters.add(toLetter(source, record));
                }
                return record.offset() < last;
            });
        }
        return letters;
    }

    /** Other applications share the cluster, so a query for all means all that this one knows. */
    private List<Address.Source> sources(DeadLetterQuery query, Set<Address.Source> known) {
        return existing(query.source() == null ? known : Set.of(query.source()));
    }

    private List<Address.Source> existing(Set<Address.Source> sources) {
        Names names = broker.names();
        Set<String> topics = broker.cluster()
                .sizes(sources.stream().map(names::dead).toList())
                .keySet();
        return sources.stream()
                .filter(source -> topics.contains(names.dead(source)))
                .sorted(Comparator.comparing(names::dead))
                .toList();
    }

    private TopicPartition partition(Address.Source source) {
        return new TopicPartition(broker.names().dead(source), 0);
    }

    private static DeadLetter toLetter(Address.Source source, ConsumerRecord<byte[], byte[]> record) {
        Envelope envelope = Records.toEnvelope(record);
        Instant parkedAt;
        try {
            parkedAt = Instant.parse(envelope.headers().getOrDefault(MessageHeaders.DEAD_LETTER_TIME, ""));
        } catch (DateTimeParseException absent) {
            parkedAt = Instant.ofEpochMilli(record.timestamp());
        }
        String id = record.key() == null ? "" : new String(record.key(), UTF_8);
        return new DeadLetter(id, source, parkedAt, envelope.headers(), envelope.body());
    }
}

package io.tidings.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidings.Address;
import io.tidings.DeadLetter;
import io.tidings.DeadLetterQuery;
import io.tidings.spi.Envelope;
import io.tidings.spi.OutgoingMessage;
import io.tidings.spi.Parking;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * The dead letters of each source are a compacted topic of one partition. A letter's key names the record that failed,
 * so parking that record twice makes one letter, and a tombstone deletes it.
 *
 * <p>The monitor guards the indexes, and keeps two callers from replaying one letter. Parking never waits for it.
 */
final class DeadLetters {
    private final Names names;
    private final Cluster cluster;
    private final Publisher publisher;
    private final LogReader log;
    private final Map<Address.Source, LetterIndex> indexes = new HashMap<>();

    DeadLetters(Names names, Cluster cluster, Publisher publisher, LogReader log) {
        this.names = names;
        this.cluster = cluster;
        this.publisher = publisher;
        this.log = log;
    }

    void store(Address.Source source, List<Parking> parkings) {
        String topic = names.dead(source);
        publisher.write(source, parkings, parking -> {
            Entry entry = Receipt.of(parking.delivery()).entry;
            return Records.toRecord(
                    topic,
                    0,
                    Records.identify(entry.lane.partition, entry.offset, entry.timestamp),
                    parking.envelope());
        });
    }

    synchronized List<DeadLetter> list(DeadLetterQuery query, Set<Address.Source> known) {
        List<DeadLetter> page = new ArrayList<>();
        long skip = query.offset();
        for (LetterIndex index : indexesOf(query, known).values()) {
            if (page.size() < query.limit()) {
                List<LetterIndex.Item> matches = index.find(log, query::matches);
                page.addAll(index.load(
                        log,
                        matches.stream()
                                .skip(skip)
                                .limit(query.limit() - page.size())
                                .toList()));
                skip = Math.max(0, skip - matches.size());
            }
        }
        return page;
    }

    synchronized long count(DeadLetterQuery query, Set<Address.Source> known) {
        return indexesOf(query, known).values().stream()
                .mapToLong(index -> index.find(log, query::matches).size())
                .sum();
    }

    synchronized int remove(List<DeadLetter> letters, boolean replay) {
        Set<DeadLetter> wanted = Set.copyOf(letters);
        Set<Address.Source> sources = letters.stream().map(DeadLetter::source).collect(Collectors.toSet());
        return indexesOf(DeadLetterQuery.all(), sources).entrySet().stream()
                .mapToInt(index -> remove(index.getKey(), index.getValue(), wanted, replay))
                .sum();
    }

    private int remove(Address.Source source, LetterIndex index, Set<DeadLetter> wanted, boolean replay) {
        List<LetterIndex.Item> parked = index.find(log, wanted::contains);
        if (replay && !parked.isEmpty()) {
            publisher.send(
                    source,
                    index.load(log, parked).stream()
                            .map(Envelope::replayOf)
                            .map(OutgoingMessage::of)
                            .toList());
        }
        String topic = names.dead(source);
        publisher.write(
                source,
                parked,
                item -> new ProducerRecord<>(topic, 0, item.summary().entryId().getBytes(UTF_8), null));
        return parked.size();
    }

    /** Other applications share the cluster, so a query for all means all that this one knows. */
    private Map<Address.Source, LetterIndex> indexesOf(DeadLetterQuery query, Set<Address.Source> known) {
        indexes.values().removeIf(LetterIndex::isExpired);
        Map<String, Address.Source> byTopic = new TreeMap<>();
        (query.source() == null ? known : Set.of(query.source()))
                .forEach(source -> byTopic.put(names.dead(source), source));
        Map<String, TopicDescription> existing = cluster.describe(byTopic.keySet());
        Map<Address.Source, LetterIndex> found = new LinkedHashMap<>();
        byTopic.forEach((topic, source) -> {
            TopicDescription description = existing.get(topic);
            if (description != null) {
                found.put(
                        source,
                        indexes.compute(
                                source,
                                (same, index) -> index != null && index.follows(description.topicId())
                                        ? index
                                        : new LetterIndex(source, topic, description.topicId())));
            }
        });
        return found;
    }
}

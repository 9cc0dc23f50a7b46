package io.tidings.rabbitmq;

import io.tidings.Address;
import io.tidings.ConfigurationException;
import io.tidings.DeadLetter;
import io.tidings.DeadLetterQuery;
import io.tidings.DestinationNotFoundException;
import io.tidings.Limits;
import io.tidings.spi.Envelope;
import io.tidings.spi.ITransportContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Parks, browses, replays and deletes the dead letters of each source, which has a queue for them. */
final class DeadLetters {
    private static final Comparator<DeadLetter> OLDEST_FIRST =
            Comparator.comparing(DeadLetter::parkedAt).thenComparing(DeadLetter::entryId);
    /**
     * Each scan counts as a delivery, and RabbitMQ 4 drops a message after 20 unless its queue says otherwise, which
     * one made beforehand may not. So a letter is replaced by a copy well before.
     */
    private static final int MOST_SCANS = 10;

    private static final int COPIES_AT_ONCE = 100;

    private final Broker broker;
    private final Topology topology;
    private final DeadLetterEntries entries;
    private final boolean mayCreate;

    DeadLetters(Broker broker, Topology topology, ITransportContext context) {
        this.broker = broker;
        this.topology = topology;
        entries = new DeadLetterEntries(context.clock());
        mayCreate = context.createsTopology();
    }

    void park(Address.Source source, List<Envelope> envelopes) {
        List<Parcel> parcels = envelopes.stream().map(entries::newEntry).toList();
        try {
            store(source, parcels);
        } catch (DestinationNotFoundException missing) {
            if (!mayCreate) {
                throw new ConfigurationException(
                        "The %s cannot park a message, which therefore stays. Create the RabbitMQ queue '%s'."
                                .formatted(source, Names.deadLetters(source)),
                        missing);
            }
            topology.ensureDeadLetters(source);
            store(source, parcels);
        }
    }

    List<DeadLetter> list(DeadLetterQuery query, Set<Address.Source> known) {
        List<DeadLetter> page = new ArrayList<>();
        long toSkip = query.offset();
        for (Iterator<Address.Source> sources = sources(query, known).iterator();
                sources.hasNext() && page.size() < query.limit(); ) {
            Address.Source source = sources.next();
            // Far into a queue, the letters to pass over would fill the heap. Then a first scan only finds the page.
            boolean far = toSkip > Limits.MAX_PAGE_SIZE;
            long toKeep = toSkip + query.limit() - page.size();
            Matches matches =
                    find(source, query::matches, toKeep, far ? DeadLetters::withoutContent : letter -> letter);
            List<DeadLetter> found = matches.oldest.stream().skip(toSkip).toList();
            page.addAll(
                    far && !found.isEmpty()
                            ? find(source, Set.copyOf(found)::contains, found.size(), letter -> letter).oldest
                            : found);
            toSkip = Math.max(0, toSkip - matches.count);
        }
        return page;
    }

    long count(DeadLetterQuery query, Set<Address.Source> known) {
        boolean filtered =
                query.type() != null || query.text() != null || query.parkedUntil() != null || query.entryId() != null;
        return sources(query, known).stream()
                .mapToLong(source -> filtered
                        ? find(source, query::matches, 0, letter -> letter).count
                        : size(source, broker.connections().patience()))
                .sum();
    }

    long size(Address.Source source, Duration patience) {
        return scan(source).size(patience);
    }

    int replay(List<DeadLetter> letters) {
        return remove(letters, (source, found) -> {
            List<Parcel> replays = found.stream()
                    .map(letter -> Parcel.of(Envelope.replayOf(letter), Duration.ZERO))
                    .toList();
            broker.publisher().publish(source, Target.of(source), replays);
        });
    }

    int delete(List<DeadLetter> letters) {
        return remove(letters, (source, found) -> {});
    }

    private record Matches(long count, Collection<DeadLetter> oldest) {}

    private static DeadLetter withoutContent(DeadLetter letter) {
        return new DeadLetter(letter.entryId(), letter.source(), letter.parkedAt(), Map.of(), new byte[0]);
    }

    private Matches find(
            Address.Source source, Predicate<DeadLetter> wanted, long toKeep, UnaryOperator<DeadLetter> kept) {
        return scan(source)
                .run(() -> new Browser<Matches>(source) {
                    private final TreeSet<DeadLetter> oldest = new TreeSet<>(OLDEST_FIRST);
                    private final Set<String> matches = new HashSet<>();

                    @Override
                    boolean claim(DeadLetter letter, long tag) {
                        if (wanted.test(letter) && matches.add(letter.entryId())) {
                            oldest.add(kept.apply(letter));
                            if (oldest.size() > toKeep) {
                                oldest.pollLast();
                            }
                        }
                        return false;
                    }

                    @Override
                    Matches result(ConsumerChannel channel) {
                        return new Matches(matches.size(), oldest);
                    }
                })
                .orElse(new Matches(0, List.of()));
    }

    private int remove(List<DeadLetter> letters, BiConsumer<Address.Source, List<DeadLetter>> first) {
        return letters.stream()
                .collect(Collectors.groupingBy(DeadLetter::source, Collectors.toSet()))
                .entrySet()
                .stream()
                .mapToInt(ofSource -> remove(ofSource.getKey(), ofSource.getValue(), first))
                .sum();
    }

    private int remove(
            Address.Source source, Set<DeadLetter> wanted, BiConsumer<Address.Source, List<DeadLetter>> first) {
        return scan(source)
                .run(() -> new Browser<Integer>(source) {
                    private final List<DeadLetter> found = new ArrayList<>();
                    private final List<Long> tags = new ArrayList<>();

                    @Override
                    boolean claim(DeadLetter letter, long tag) {
                        return wanted.contains(letter) && found.add(letter) && tags.add(tag);
                    }

                    @Override
                    Integer result(ConsumerChannel channel) {
                        found.sort(OLDEST_FIRST);
                        first.accept(source, found);
                        channel.acknowledge(tags);
                        return Set.copyOf(found).size();
                    }
                })
                .orElse(0);
    }

    /** Reads each letter, and renews those that have been read too often. */
    private abstract class Browser<T> implements QueueScan.Visitor<T> {
        private final Address.Source source;
        private final List<Parcel> copies = new ArrayList<>();
        private final List<Long> renewed = new ArrayList<>();

        Browser(Address.Source source) {
            this.source = source;
        }

        /** Returns whether the letter is going to be removed. */
        abstract boolean claim(DeadLetter letter, long tag);

        abstract T result(ConsumerChannel channel);

        @Override
        public void visit(Arrival arrival) {
            DeadLetter letter = DeadLetterEntries.read(source, arrival);
            if (!claim(letter, arrival.tag()) && arrival.returns() >= MOST_SCANS) {
                copies.add(DeadLetterEntries.copyOf(letter));
                renewed.add(arrival.tag());
            }
            if (copies.size() == COPIES_AT_ONCE) {
                store(source, copies);
                copies.clear();
            }
        }

        @Override
        public T finish(ConsumerChannel channel) {
            store(source, copies);
            channel.acknowledge(renewed);
            return result(channel);
        }
    }

    private void store(Address.Source source, List<Parcel> parcels) {
        broker.publisher().publish(source, Target.queue(Names.deadLetters(source)), parcels);
    }

    private QueueScan scan(Address.Source source) {
        return new QueueScan(broker, source, Names.deadLetters(source));
    }

    private static List<Address.Source> sources(DeadLetterQuery query, Set<Address.Source> known) {
        return query.source() != null
                ? List.of(query.source())
                : known.stream().sorted(Comparator.comparing(Names::queue)).toList();
    }
}

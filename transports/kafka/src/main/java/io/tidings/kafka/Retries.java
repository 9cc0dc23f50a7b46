package io.tidings.kafka;

import static java.util.Objects.requireNonNull;

import io.tidings.Address;
import io.tidings.MessageHeaders;
import io.tidings.spi.Envelope;
import io.tidings.spi.Redelivery;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * A source's retry topic. It holds a copy of each unkeyed message that waits, on a partition for its length of delay,
 * and a {@link Note} for each keyed one, which itself stays where it is so as to keep its place in the order.
 *
 * <p>A delay runs from the time at which the broker stored the record, by the broker's clock.
 */
final class Retries {
    static final Duration MAX_DELAY = Duration.ofDays(1);

    /** The longest delay on each partition, in milliseconds. */
    private static final long[] CEILINGS = {0, 2_000, 16_000, 128_000, 1_024_000, MAX_DELAY.toMillis()};

    static final int LEVELS = CEILINGS.length;

    private static final String DELAY = MessageHeaders.PREFIX + "kafka.delay_ms";
    private static final String NOTE_ON = MessageHeaders.PREFIX + "kafka.note_on";
    private static final Pattern NUMBER = Pattern.compile("\\d{1,18}");
    private static final long CLOCK_TRUSTED = TimeUnit.MINUTES.toNanos(10);

    /** The broker's clock showed at least {@code millis} when {@link System#nanoTime()} showed {@code nanos}. */
    private record Reading(long millis, long nanos) {}

    private final Broker broker;
    private final Address.Source source;
    private final TopicPartition notes;
    private final int partitions;
    private volatile @Nullable Reading clock;

    Retries(Broker broker, Address.Source source, int partitions) {
        this.broker = broker;
        this.source = source;
        this.notes = new TopicPartition(broker.names().retry(source), 0);
        this.partitions = partitions;
    }

    boolean owns(TopicPartition partition) {
        return partition.topic().equals(notes.topic());
    }

    /** Stores a copy or a note for each, and returns their offsets. */
    List<Long> store(List<Redelivery> redeliveries) {
        return write(redeliveries.stream().map(this::toRecord).toList());
    }

    /** Prepares an entry that was read from the retry topic, and returns false if it is no message. */
    boolean accept(Entry entry) {
        Map<String, String> headers = entry.envelope.headers();
        if (headers.containsKey(NOTE_ON)) {
            return false;
        }
        entry.apply(toNote(Checkpoint.NO_NOTES, entry.timestamp, headers));
        return true;
    }

    /** Finds the latest note on each record that a checkpoint leaves unsettled. */
    Map<Long, Note> notesOn(TopicPartition partition, Checkpoint checkpoint) {
        Map<Long, Note> found = new HashMap<>();
        String wanted = partition + "@";
        if (checkpoint.notesFrom() != Checkpoint.NO_NOTES) {
            broker.log().scan(notes, checkpoint.notesFrom(), record -> {
                Map<String, String> headers = Records.toEnvelope(record).headers();
                String subject = headers.getOrDefault(NOTE_ON, "");
                long offset = subject.startsWith(wanted) ? number(subject.substring(wanted.length()), -1) : -1;
                if (offset >= checkpoint.offset() && checkpoint.state(offset) != Checkpoint.SETTLED) {
                    found.put(offset, toNote(record.offset(), record.timestamp(), headers));
                }
                return true;
            });
        }
        return found;
    }

    private ProducerRecord<byte[], byte[]> toRecord(Redelivery redelivery) {
        long millis = redelivery.delay().plusNanos(999_999).toMillis();
        Envelope envelope = redelivery.envelope().with(DELAY, Long.toString(millis));
        envelope.headers().remove(NOTE_ON); // from a foreign sender, it would make the copy pass for a note
        Entry entry = Receipt.of(redelivery.delivery()).entry;
        if (entry.key != null) {
            return note(envelope.headers(), entry.lane.partition + "@" + entry.offset);
        }
        int level = (int)
                LongStream.of(CEILINGS).filter(ceiling -> ceiling < millis).count();
        return Records.toRecord(notes.topic(), Math.min(level, partitions - 1), null, envelope);
    }

    private ProducerRecord<byte[], byte[]> note(Map<String, String> headers, String subject) {
        return Records.toRecord(
                notes.topic(), notes.partition(), null, new Envelope(headers, new byte[0]).with(NOTE_ON, subject));
    }

    private Note toNote(long position, long storedAt, Map<String, String> stored) {
        Map<String, String> headers = new HashMap<>(stored);
        headers.remove(NOTE_ON);
        long delay = Math.min(number(headers.remove(DELAY), 0), MAX_DELAY.toMillis());
        // The timestamp was rounded down.
        long waited = delay == 0 ? 0 : Math.max(0, brokerTime() - storedAt - 1);
        return new Note(
                position, headers, System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(Math.max(0, delay - waited)));
    }

    /** Kafka tells the time only by stamping a record, so without a recent write this makes one. */
    private long brokerTime() {
        Reading last = clock;
        if (last == null || System.nanoTime() - last.nanos() > CLOCK_TRUSTED) {
            write(List.of(note(Map.of(), "clock")));
            last = requireNonNull(clock);
        }
        return last.millis() + TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - last.nanos());
    }

    private List<Long> write(List<ProducerRecord<byte[], byte[]>> records) {
        List<RecordMetadata> written = broker.publisher().write(source, records, Function.identity());
        clock = new Reading(written.getLast().timestamp(), System.nanoTime());
        return written.stream().map(RecordMetadata::offset).toList();
    }

    private static long number(@Nullable String text, long otherwise) {
        return text != null && NUMBER.matcher(text).matches() ? Long.parseLong(text) : otherwise;
    }
}

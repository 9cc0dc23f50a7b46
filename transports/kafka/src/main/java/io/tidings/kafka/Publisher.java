package io.tidings.kafka;

import io.tidings.Address;
import io.tidings.InvalidMessageException;
import io.tidings.MessagingException;
import io.tidings.spi.OutgoingMessage;
import io.tidings.spi.SharedWrites;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.RecordTooLargeException;

/** Writes records, and returns once the cluster has confirmed them. */
final class Publisher implements AutoCloseable {
    /** Sends that have not returned yet were never confirmed, so closing may fail them. */
    static final Duration CLOSING = Duration.ofSeconds(1);

    private static final int REMEMBERED = 10_000;
    private static final int LEAST_BULK = 32;

    /** A cluster that takes longer than this to answer is better served by several requests in flight. */
    private static final Duration PATIENCE = Duration.ofMillis(1);

    private final Producer<byte[], byte[]> producer;
    private final BulkProducer bulk;
    private final Cluster cluster;
    private final Names names;
    private final SharedWrites<ProducerRecord<byte[], byte[]>, List<RecordMetadata>> singles =
            new SharedWrites<>(PATIENCE, this::writeTogether);

    /** The topics seen to exist. The producer would wait for a missing one, or have the broker make it unreplicated. */
    private final Map<Address, String> targets = new ConcurrentHashMap<>();

    Publisher(Producer<byte[], byte[]> producer, BulkProducer bulk, Cluster cluster, Names names) {
        this.producer = producer;
        this.bulk = bulk;
        this.cluster = cluster;
        this.names = names;
    }

    void send(Address destination, List<OutgoingMessage> messages) {
        String topic = target(destination);
        Function<OutgoingMessage, ProducerRecord<byte[], byte[]>> toRecord =
                message -> Records.toRecord(topic, message.envelope());
        try {
            if (messages.size() == 1) {
                singles.write(destination, toRecord.apply(messages.getFirst()));
            } else if (!isBulk(messages) || !bulk.tryLend(own -> flush(own, destination, messages, toRecord))) {
                write(destination, messages, toRecord);
            }
        } catch (MessagingException e) {
            forget(destination); // so that the next send finds out what is wrong before it hands anything over
            throw e;
        }
    }

    /**
     * Writes a record for each item, in order.
     *
     * @param owner whose records they are, for error messages
     */
    <T> List<RecordMetadata> write(Address owner, List<T> items, Function<T, ProducerRecord<byte[], byte[]>> toRecord) {
        return confirmed(owner, handOver(producer, owner, items, toRecord));
    }

    /** Has the next send look again whether the destination exists. */
    void forget(Address destination) {
        targets.remove(destination);
    }

    @Override
    public void close() {
        try (bulk) {
            producer.close(CLOSING);
        }
    }

    /** Keyed records stay on one producer, or a write that failed could land after a later one of its key. */
    private static boolean isBulk(List<OutgoingMessage> messages) {
        return messages.size() >= LEAST_BULK
                && messages.stream().allMatch(message -> message.envelope().partitionKey() == null);
    }

    private static <T> void flush(
            Producer<byte[], byte[]> own,
            Address owner,
            List<T> items,
            Function<T, ProducerRecord<byte[], byte[]>> toRecord) {
        List<Future<RecordMetadata>> pending = handOver(own, owner, items, toRecord);
        try {
            own.flush();
        } catch (KafkaException e) {
            throw failure(owner, e, false);
        }
        confirmed(owner, pending);
    }

    /** Left to itself the producer starts a request for the first record that comes, and requests are what costs. */
    private List<Supplier<List<RecordMetadata>>> writeTogether(
            Address owner, List<ProducerRecord<byte[], byte[]>> records) {
        List<Supplier<List<RecordMetadata>>> steps = new ArrayList<>(records.size());
        List<Future<RecordMetadata>> all = new ArrayList<>(records.size());
        try {
            for (ProducerRecord<byte[], byte[]> record : records) {
                List<Future<RecordMetadata>> own = handOver(producer, owner, List.of(record), Function.identity());
                steps.add(() -> confirmed(owner, own));
                all.addAll(own);
            }
            awaitBriefly(all);
        } catch (MessagingException e) {
            // Each sender hears of its own record alone, so the rest try for themselves. The first just has.
            if (steps.isEmpty()) {
                steps.add(() -> {
                    throw e;
                });
            }
            for (ProducerRecord<byte[], byte[]> record : records.subList(steps.size(), records.size())) {
                steps.add(() -> write(owner, List.of(record), Function.identity()));
            }
        }
        return steps;
    }

    /** Lets the next group gather meanwhile. Any longer, and a partition in trouble would hold up the others' senders. */
    private static void awaitBriefly(List<Future<RecordMetadata>> pending) {
        long end = System.nanoTime() + PATIENCE.toNanos();
        try {
            for (int i = pending.size() - 1; i >= 0; i--) {
                pending.get(i).get(end - System.nanoTime(), TimeUnit.NANOSECONDS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | TimeoutException e) {
            // Each sender goes on to wait for its own record, and hears the outcome there.
        }
    }

    private static <T> List<Future<RecordMetadata>> handOver(
            Producer<byte[], byte[]> producer,
            Address owner,
            List<T> items,
            Function<T, ProducerRecord<byte[], byte[]>> toRecord) {
        List<Future<RecordMetadata>> pending = new ArrayList<>(items.size());
        try {
            for (T item : items) {
                Future<RecordMetadata> result = producer.send(toRecord.apply(item));
                throwIfRefused(result);
                pending.add(result);
            }
            return pending;
        } catch (KafkaException | IllegalStateException e) {
            throw failure(owner, e, pending.isEmpty());
        }
    }

    /** A refusal may have followed a long wait, which the records after it would repeat. */
    private static void throwIfRefused(Future<RecordMetadata> result) {
        try {
            if (result.isDone()) {
                Failures.join(result);
            }
        } catch (InterruptException e) {
            // This says nothing of the record, which was handed over. The thread's flag is set again.
        }
    }

    /** Waits from the last, so that this thread is woken once rather than for every request. */
    private static List<RecordMetadata> confirmed(Address owner, List<Future<RecordMetadata>> pending) {
        RecordMetadata[] written = new RecordMetadata[pending.size()];
        try {
            for (int i = written.length - 1; i >= 0; i--) {
                written[i] = Failures.join(pending.get(i));
            }
            return Arrays.asList(written);
        } catch (KafkaException e) {
            throw failure(owner, e, pending.size() == 1 && isRefusal(e));
        }
    }

    private String target(Address destination) {
        String topic = targets.get(destination);
        if (topic == null) {
            topic = names.target(destination);
            if (cluster.sizes(List.of(topic)).isEmpty()) {
                throw Failures.notFound(destination, List.of(topic));
            }
            if (targets.size() > REMEMBERED) {
                targets.clear();
            }
            targets.put(destination, topic);
        }
        return topic;
    }

    private static boolean isRefusal(RuntimeException failure) {
        return failure instanceof RecordTooLargeException || failure instanceof AuthorizationException;
    }

    private static MessagingException failure(Address owner, RuntimeException cause, boolean nothingStored) {
        if (!nothingStored) {
            return new MessagingException(
                    "Kafka did not confirm a write for " + owner + ", which may or may not be stored: "
                            + Failures.describe(cause),
                    cause);
        }
        if (cause instanceof RecordTooLargeException) {
            return new InvalidMessageException(
                    "A message is too large for " + owner + ": " + Failures.describe(cause)
                            + " Make the topic's max.message.bytes agree with tidings.kafka.max-record-size.",
                    cause);
        }
        return Failures.of("write for " + owner, cause);
    }
}

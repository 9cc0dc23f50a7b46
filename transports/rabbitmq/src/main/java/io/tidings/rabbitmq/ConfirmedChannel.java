package io.tidings.rabbitmq;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Return;
import com.rabbitmq.client.ShutdownSignalException;
import java.io.IOException;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * A channel on which many threads publish. Each writes its batch without waiting and then waits for that batch's
 * confirms alone, so that the broker can store and confirm the messages of all of them together.
 */
final class ConfirmedChannel {
    private static final long NOT_WRITING = Long.MIN_VALUE;

    private final Link link;
    private final Channel channel;
    /** Keeps sequence numbers in step with the wire. The reading thread never takes it. */
    private final Object writing = new Object();
    /** By sequence number. Guards itself and the batches' counts. */
    private final TreeMap<Long, Unconfirmed> unconfirmed = new TreeMap<>();

    private volatile long writeStarted = NOT_WRITING;

    record Publication(Target.Route route, WireFormat.Message message) {}

    private record Unconfirmed(Publication publication, Batch batch) {}

    /** What became of the messages of one call. The counts are final once {@code settled} is. */
    static final class Batch {
        private final CountDownLatch settled = new CountDownLatch(1);
        private final int size;
        int written;
        int stored;
        int unroutable;
        int rejected;

        @Nullable
        Exception failure;

        private Batch(int size) {
            this.size = size;
        }

        private void fail(Exception cause) {
            if (settled.getCount() > 0) {
                failure = cause;
                settled.countDown();
            }
        }

        private int answered() {
            return stored + unroutable + rejected;
        }
    }

    ConfirmedChannel(Link link) throws IOException {
        this.link = link;
        channel = link.openChannel();
        channel.confirmSelect();
        channel.addConfirmListener(
                (sequence, multiple) -> confirm(sequence, multiple, true),
                (sequence, multiple) -> confirm(sequence, multiple, false));
        channel.addReturnListener(this::returned);
        channel.addShutdownListener(cause -> abandonAll(cause));
    }

    boolean isOpen() {
        return channel.isOpen();
    }

    /** Returns once the broker has answered for every message, failed, or said nothing for as long as we wait. */
    Batch publish(List<Publication> publications, Duration patience) throws InterruptedException {
        Batch batch = new Batch(publications.size());
        try {
            write(publications, batch);
        } catch (IOException | RuntimeException e) {
            // The client has used up a sequence number, so later confirms on this channel could not be matched.
            if (channel.isOpen()) {
                link.sever();
            }
            abandon(batch, e);
        }
        int answered = 0;
        while (!batch.settled.await(patience.toNanos(), TimeUnit.NANOSECONDS)) {
            synchronized (unconfirmed) {
                if (batch.answered() == answered) {
                    abandon(batch, new TimeoutException("no confirm for " + patience.toMillis() + " ms"));
                }
                answered = batch.answered();
            }
        }
        return batch;
    }

    /** A write has no timeout of its own, so another thread calls this to end one that takes too long. */
    void severIfStuck(Duration patience) {
        long started = writeStarted;
        if (started != NOT_WRITING && System.nanoTime() - started > patience.toNanos()) {
            abandonAll(new TimeoutException("it read nothing for " + patience.toMillis() + " ms"));
            link.sever();
        }
    }

    void close() {
        Link.close(channel);
    }

    private void write(List<Publication> publications, Batch batch) throws IOException {
        synchronized (writing) {
            try {
                for (Publication publication : publications) {
                    synchronized (unconfirmed) {
                        unconfirmed.put(channel.getNextPublishSeqNo(), new Unconfirmed(publication, batch));
                    }
                    ShutdownSignalException closed = channel.getCloseReason();
                    if (closed != null) {
                        throw closed;
                    }
                    writeStarted = System.nanoTime();
                    batch.written++;
                    Target.Route route = publication.route();
                    WireFormat.Message message = publication.message();
                    channel.basicPublish(route.exchange(), route.key(), true, message.properties(), message.body());
                }
            } finally {
                writeStarted = NOT_WRITING;
            }
        }
    }

    private void confirm(long sequence, boolean multiple, boolean stored) {
        synchronized (unconfirmed) {
            SortedMap<Long, Unconfirmed> answered = unconfirmed.subMap(multiple ? 0 : sequence, sequence + 1);
            for (Unconfirmed message : answered.values()) {
                if (stored) {
                    message.batch.stored++;
                } else {
                    message.batch.rejected++;
                }
                settleIfAnswered(message.batch);
            }
            answered.clear();
        }
    }

    /** A return has no sequence number. It comes before its confirm, which must then not count the message as stored. */
    private void returned(Return returned) {
        Target.Route route = new Target.Route(returned.getExchange(), returned.getRoutingKey());
        String id = returned.getProperties().getMessageId();
        synchronized (unconfirmed) {
            for (Iterator<Unconfirmed> oldestFirst = unconfirmed.values().iterator(); oldestFirst.hasNext(); ) {
                Unconfirmed candidate = oldestFirst.next();
                if (candidate.publication.route.equals(route)
                        && candidate
                                .publication
                                .message
                                .properties()
                                .getMessageId()
                                .equals(id)) {
                    oldestFirst.remove();
                    candidate.batch.unroutable++;
                    settleIfAnswered(candidate.batch);
                    return;
                }
            }
        }
    }

    private static void settleIfAnswered(Batch batch) {
        if (batch.answered() == batch.size) {
            batch.settled.countDown();
        }
    }

    private void abandonAll(Exception cause) {
        synchronized (unconfirmed) {
            unconfirmed.values().forEach(message -> message.batch.fail(cause));
            unconfirmed.clear();
        }
    }

    private void abandon(Batch batch, Exception cause) {
        synchronized (unconfirmed) {
            unconfirmed.values().removeIf(message -> message.batch.equals(batch));
            batch.fail(cause);
        }
    }
}

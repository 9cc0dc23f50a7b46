package io.tidings.rabbitmq;

import io.tidings.Address;
import io.tidings.MessagingException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads a whole queue, which AMQP can do only by holding every message and giving it back. Two scans at once would each
 * miss what the other holds, so a scan starts only on a queue with no consumer, and starts again if another joins it.
 */
final class QueueScan {
    /** Bounds what has been read from the socket but not yet looked at. */
    private static final int CHUNK = 200;

    private static final long CHECK_MILLIS = 250;
    private static final int LONGEST_PAUSE_MILLIS = 60;

    private final Broker broker;
    private final Address.Source owner;
    private final String queue;

    /** What one attempt does. Nothing that it has seen counts unless {@link #finish} is called. */
    interface Visitor<T> {
        void visit(Arrival arrival);

        /** Runs while the messages are still held. */
        T finish(ConsumerChannel channel);
    }

    QueueScan(Broker broker, Address.Source owner, String queue) {
        this.broker = broker;
        this.owner = owner;
        this.queue = queue;
    }

    /** The number of messages, taken between scans if there is such a moment within the time given. */
    long size(Duration patience) {
        return awaitNoConsumer(System.nanoTime() + patience.toNanos()).ready();
    }

    /** Empty if the queue is, or does not exist. */
    <T> Optional<T> run(Supplier<Visitor<T>> visitors) {
        long deadline = System.nanoTime() + broker.connections().patience().toNanos();
        do {
            Catalog.QueueState state = awaitNoConsumer(deadline);
            if (state.consumers() == 0 && state.ready() == 0) {
                return Optional.empty();
            }
            Optional<T> result = state.consumers() > 0 ? Optional.empty() : attempt(state.ready(), visitors.get());
            if (result.isPresent()) {
                return result;
            }
            pause();
        } while (System.nanoTime() - deadline < 0);
        throw new MessagingException("The RabbitMQ queue '" + queue
                + "' cannot be read while another consumer reads it. Stop that consumer, or try again.");
    }

    private <T> Optional<T> attempt(long size, Visitor<T> visitor) {
        BlockingQueue<Arrival> arrivals = new LinkedBlockingQueue<>();
        try (ConsumerChannel channel = broker.openChannel(owner, queue, failure -> {})) {
            int consumers = 0;
            for (long seen = 0; seen < size; seen++) {
                if (seen % CHUNK == 0) {
                    channel.consume((int) Math.min(CHUNK, size - seen), arrivals::add);
                    consumers++;
                }
                Arrival arrival = next(arrivals, consumers);
                if (arrival == null) {
                    return Optional.empty();
                }
                visitor.visit(arrival);
            }
            if (state().consumers() > consumers) {
                return Optional.empty();
            }
            T result = visitor.finish(channel);
            channel.awaitAcknowledged(goesBack -> {});
            return Optional.of(result);
        }
    }

    /** Null if someone else has the message, or has removed it. */
    private @Nullable Arrival next(BlockingQueue<Arrival> arrivals, int consumers) {
        long checks = broker.connections().patience().toMillis() / CHECK_MILLIS / 2;
        try {
            for (int check = 0; check < checks; check++) {
                Arrival arrival = arrivals.poll(CHECK_MILLIS, TimeUnit.MILLISECONDS);
                if (arrival != null || state().consumers() != consumers) {
                    return arrival;
                }
            }
            return null;
        } catch (InterruptedException e) {
            throw Failures.interrupted(e);
        }
    }

    private Catalog.QueueState awaitNoConsumer(long deadline) {
        Catalog.QueueState state = state();
        while (state.consumers() > 0 && System.nanoTime() - deadline < 0) {
            pause();
            state = state();
        }
        return state;
    }

    private Catalog.QueueState state() {
        return broker.catalog().queue(queue).orElse(Catalog.QueueState.UNUSED);
    }

    /** Random, so that two scans that met do not meet again. */
    private static void pause() {
        try {
            Thread.sleep(ThreadLocalRandom.current().nextInt(1, LONGEST_PAUSE_MILLIS));
        } catch (InterruptedException e) {
            throw Failures.interrupted(e);
        }
    }
}

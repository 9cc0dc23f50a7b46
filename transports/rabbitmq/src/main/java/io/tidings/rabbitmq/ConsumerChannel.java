package io.tidings.rabbitmq;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.DefaultConsumer;
import com.rabbitmq.client.GetResponse;
import com.rabbitmq.client.ShutdownSignalException;
import io.tidings.Address;
import io.tidings.DestinationNotFoundException;
import io.tidings.MessagingException;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/**
 * A channel that holds messages of one queue; closing it gives back those not acknowledged. Its callbacks run on the
 * thread that reads the socket, so they must neither block nor ask the broker anything.
 */
final class ConsumerChannel implements AutoCloseable {
    static final int MAX_PREFETCH = 65_535;

    private static final Logger LOG = System.getLogger(ConsumerChannel.class.getName());
    private static final Duration LONGEST_ACK_WAIT = Duration.ofMillis(10);
    private static final Duration LONGEST_STILLING = Duration.ofSeconds(2);
    private static final Duration STILLING_STEP = Duration.ofMillis(1);
    /** With more unanswered commands than about this, a quorum queue's channel starts to keep them back. */
    private static final int FEW_SETTLEMENTS = 16;

    private final Address.Source owner;
    private final String queue;
    private final Threads threads;
    private final Consumer<RuntimeException> onFailure;
    private final Channel channel;
    private final Acknowledgements acknowledgements = new Acknowledgements();
    /** Keeps frames in the order in which they were decided, as acknowledging a tag twice closes the channel. */
    private final Object wire = new Object();

    private boolean flushScheduled;
    private long settled;

    ConsumerChannel(
            Link link, Address.Source owner, String queue, Threads threads, Consumer<RuntimeException> onFailure) {
        this.owner = owner;
        this.queue = queue;
        this.threads = threads;
        this.onFailure = onFailure;
        try {
            channel = link.openChannel();
        } catch (IOException | ShutdownSignalException e) {
            throw Failures.translate(e, "open a channel", null);
        }
        channel.addShutdownListener(cause -> onFailure.accept(failure(cause)));
    }

    /** Starts a consumer, and returns the tag that cancels it. Its prefetch cannot be changed. */
    String consume(int prefetch, Consumer<Arrival> handler) {
        DefaultConsumer consumer = new DefaultConsumer(channel) {
            @Override
            public void handleDelivery(
                    String tag, com.rabbitmq.client.Envelope frame, AMQP.BasicProperties properties, byte[] body) {
                acknowledgements.arrived(frame.getDeliveryTag());
                try {
                    handler.accept(Arrival.of(frame, properties, body));
                } catch (RuntimeException e) {
                    // The client would close the channel from this thread, and wait for an answer that only it can
                    // read.
                    onFailure.accept(e);
                }
            }

            @Override
            public void handleCancel(String tag) {
                onFailure.accept(new DestinationNotFoundException(owner));
            }
        };
        // A delivery that was already on its way may arrive after its consumer was cancelled.
        channel.setDefaultConsumer(consumer);
        int allowed = Math.min(prefetch, MAX_PREFETCH);
        acknowledgements.prefetching(allowed);
        try {
            channel.basicQos(allowed);
            return channel.basicConsume(queue, false, consumer);
        } catch (IOException | ShutdownSignalException e) {
            throw failure(e);
        }
    }

    /** What the consumer has received stays held. */
    void cancel(String consumerTag) {
        try {
            channel.basicCancel(consumerTag);
        } catch (IOException | ShutdownSignalException e) {
            throw failure(e);
        }
    }

    /**
     * Cancels the latest consumer once nothing is on its way to it. A quorum queue takes such messages back and counts
     * that, as it would a crash. Acknowledgements wait meanwhile, since each would make room for another message.
     */
    void cancelWhenStill(String consumerTag) {
        long deadline = System.nanoTime() + LONGEST_STILLING.toNanos();
        synchronized (wire) {
            try {
                while (!acknowledgements.isPrefetchUsedUp()
                        && deadline - System.nanoTime() > 0
                        && channel.messageCount(queue) > 0) {
                    LockSupport.parkNanos(STILLING_STEP.toNanos());
                }
            } catch (IOException | ShutdownSignalException e) {
                throw failure(e);
            }
            cancel(consumerTag);
        }
    }

    Optional<Arrival> get() {
        try {
            GetResponse response = channel.basicGet(queue, false);
            if (response == null) {
                return Optional.empty();
            }
            acknowledgements.arrived(response.getEnvelope().getDeliveryTag());
            return Optional.of(Arrival.of(response.getEnvelope(), response.getProps(), response.getBody()));
        } catch (IOException | ShutdownSignalException e) {
            throw failure(e);
        }
    }

    /** If the channel is gone, this reports the failure and the messages come again. */
    void acknowledge(List<Long> tags) {
        write(tags, true);
    }

    void giveBack(List<Long> tags) {
        synchronized (wire) {
            settled += tags.size();
            try {
                for (long tag : tags) {
                    acknowledgements.returned(tag);
                    channel.basicNack(tag, false, true);
                }
            } catch (IOException | ShutdownSignalException e) {
                onFailure.accept(failure(e));
            }
        }
    }

    /**
     * Waits until the queue has had all acknowledgements. Under load the broker's end of the channel keeps some back,
     * and would drop them on closing. They go out while it waits for the queue to start and cancel a consumer.
     *
     * @param handler gets the message that this consumer may take meanwhile
     */
    void awaitAcknowledged(Consumer<Arrival> handler) {
        if (write(List.of(), false) > FEW_SETTLEMENTS) {
            try {
                cancel(consume(1, handler));
            } catch (MessagingException e) {
                LOG.log(Level.DEBUG, "Some finished messages of " + owner + " may come again.", e);
            }
        }
    }

    @Override
    public void close() {
        write(List.of(), false);
        Link.close(channel);
    }

    /** Returns how many messages this channel has settled in all. */
    private long write(List<Long> tags, boolean mayWait) {
        synchronized (wire) {
            settled += tags.size();
            Acknowledgements.Frames frames = acknowledgements.finish(tags, mayWait);
            try {
                if (frames.upTo() > 0) {
                    channel.basicAck(frames.upTo(), true);
                }
                for (long tag : frames.singles()) {
                    channel.basicAck(tag, false);
                }
            } catch (IOException | ShutdownSignalException e) {
                onFailure.accept(failure(e));
            }
            if (frames.waiting() && !flushScheduled) {
                threads.runAfter(LONGEST_ACK_WAIT, () -> write(List.of(), false));
            }
            flushScheduled = mayWait && (flushScheduled || frames.waiting());
            return settled;
        }
    }

    private MessagingException failure(Exception cause) {
        return Failures.translate(cause, "deliver from " + owner, owner);
    }
}

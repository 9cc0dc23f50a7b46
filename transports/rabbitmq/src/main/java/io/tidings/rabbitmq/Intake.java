package io.tidings.rabbitmq;

import io.tidings.Address;
import io.tidings.MessageHeaders;
import io.tidings.MessagingException;
import io.tidings.spi.Delivery;
import io.tidings.spi.Envelope;
import io.tidings.spi.IMessageFeed;
import io.tidings.spi.IMessageReceiver;
import io.tidings.spi.Redelivery;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Takes the messages of one source and puts them into an outlet. Once it has failed or closed, all its deliveries are
 * stale. The settling methods get only deliveries that {@link Receipt#settle} has claimed.
 */
abstract sealed class Intake implements IMessageFeed, IMessageReceiver permits CompetingIntake, OrderedIntake {
    private static final Logger LOG = System.getLogger(Intake.class.getName());

    final Broker broker;
    final Address.Source source;
    final Outlet outlet;

    private final AtomicBoolean closed = new AtomicBoolean();
    private volatile boolean failed;

    Intake(Broker broker, Address.Source source, Outlet outlet) {
        this.broker = broker;
        this.source = source;
        this.outlet = outlet;
    }

    /** Sees to it that the outlet has what is due, waiting for a first message if there is none. */
    abstract void fill(int maxMessages, long maxBytes, Duration wait);

    abstract void complete(List<Delivery> deliveries);

    abstract void abandon(List<Delivery> deliveries);

    abstract void redeliver(List<Redelivery> redeliveries);

    /** Makes settlements permanent, and sees to it that messages which nobody has seen are not blamed for a crash. */
    abstract void tidyUp();

    abstract void closeChannels();

    final boolean isOpen() {
        return !failed && !closed.get();
    }

    final boolean isClosed() {
        return closed.get();
    }

    final void fail(RuntimeException cause) {
        if (isOpen()) {
            failed = true;
            outlet.fail(cause);
        }
    }

    static boolean isIsolated(Envelope envelope) {
        return envelope.headers().containsKey(MessageHeaders.ISOLATED);
    }

    final Delivery delivery(Envelope envelope, int count, long number) {
        return new Delivery(source, envelope, count, new Receipt(this, number));
    }

    @Override
    public final List<Delivery> receive(int maxMessages, long maxBytes, Duration wait) {
        if (isOpen()) {
            fill(maxMessages, maxBytes, wait);
        }
        return isClosed() ? List.of() : outlet.take(maxMessages, maxBytes);
    }

    @Override
    public final void wakeUp() {
        outlet.wakeUp();
    }

    @Override
    public final void close() {
        if (closed.getAndSet(true)) {
            return;
        }
        outlet.resize(0);
        try {
            if (!failed) {
                tidyUp();
            }
        } catch (MessagingException e) {
            LOG.log(Level.DEBUG, "The held messages of " + source + " go back as they are.", e);
        } finally {
            closeChannels();
            outlet.withdraw();
            outlet.wakeUp();
        }
    }
}

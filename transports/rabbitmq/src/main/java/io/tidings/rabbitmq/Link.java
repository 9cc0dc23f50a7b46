package io.tidings.rabbitmq;

import static java.util.Objects.requireNonNull;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.ShutdownSignalException;
import io.tidings.MessagingException;
import io.tidings.TransportUnavailableException;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** One connection, which is never reopened. */
final class Link {
    private static final Logger LOG = System.getLogger(Link.class.getName());
    private static final int CLOSE_MILLIS = 5_000;

    private final Connection connection;
    private final AtomicReference<Socket> socket = new AtomicReference<>();
    private final AtomicReference<@Nullable Channel> spare = new AtomicReference<>();
    private volatile @Nullable String alarm;

    Link(ConnectionFactory factory, Endpoint endpoint, String name) throws IOException, TimeoutException {
        factory.setSocketConfigurator(factory.getSocketConfigurator().andThen(socket::set));
        connection = factory.newConnection(endpoint.nodes(), name);
        connection.addBlockedListener(this::setAlarm, () -> setAlarm(null));
        connection.addShutdownListener(cause -> setAlarm(null));
    }

    boolean isOpen() {
        return connection.isOpen();
    }

    /** Whether the broker has stopped reading this connection, as it does when it is short of memory or disk. */
    boolean isBlocked() {
        return alarm != null;
    }

    /** Ends a sentence about a broker that did not answer. */
    String alarmNote() {
        String reason = alarm;
        return reason == null ? "" : " It blocks publishers because it is " + reason + "; clear that alarm.";
    }

    void awaitUnblocked(Duration patience) {
        if (isBlocked()) {
            awaitAlarmEnd(patience);
        }
    }

    int maxFrameSize() {
        return connection.getFrameMax() == 0 ? Integer.MAX_VALUE : connection.getFrameMax();
    }

    Channel openChannel() throws IOException {
        return connection
                .openChannel()
                .orElseThrow(() -> new MessagingException("The connection to RabbitMQ has used all its "
                        + connection.getChannelMax() + " channels. Raise the broker's channel_max."));
    }

    /** Asks on a channel that nothing else uses, because the broker answers "no" by closing it. */
    <T> T ask(Question<T> question) throws IOException {
        Channel kept = spare.getAndSet(null);
        Channel channel = kept != null && kept.isOpen() ? kept : openChannel();
        boolean reusable = false;
        try {
            T answer = question.askOn(channel);
            reusable = spare.compareAndSet(null, channel);
            return answer;
        } finally {
            if (!reusable) {
                close(channel);
            }
        }
    }

    static void close(Channel channel) {
        try {
            channel.abort();
        } catch (IOException | ShutdownSignalException e) {
            LOG.log(Level.DEBUG, "A channel was gone before it could be closed.", e);
        }
    }

    /** Resets the socket, which alone frees a thread that is stuck writing to it. */
    void sever() {
        try (Socket open = requireNonNull(socket.get())) {
            open.setSoLinger(true, 0);
        } catch (IOException e) {
            LOG.log(Level.DEBUG, "The socket was closed already.", e);
        }
    }

    void close(Threads threads) {
        if (isBlocked()) {
            sever();
        }
        Future<?> backstop = threads.after(Duration.ofMillis(CLOSE_MILLIS), this::sever);
        connection.abort(CLOSE_MILLIS);
        backstop.cancel(false);
    }

    private synchronized void setAlarm(@Nullable String reason) {
        if (reason != null) {
            LOG.log(Level.WARNING, "RabbitMQ blocks publishers because it is {0}. Sends wait, then fail.", reason);
        }
        alarm = reason;
        notifyAll();
    }

    private synchronized void awaitAlarmEnd(Duration patience) {
        long deadline = System.nanoTime() + patience.toNanos();
        while (isBlocked()) {
            long left = deadline - System.nanoTime();
            if (left <= 0) {
                throw new TransportUnavailableException(
                        "RabbitMQ took no message for " + patience.toMillis() + " ms." + alarmNote());
            }
            try {
                TimeUnit.NANOSECONDS.timedWait(this, left);
            } catch (InterruptedException e) {
                throw Failures.interrupted(e);
            }
        }
    }

    interface Question<T> {
        T askOn(Channel channel) throws IOException;
    }
}

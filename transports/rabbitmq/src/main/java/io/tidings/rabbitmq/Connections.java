package io.tidings.rabbitmq;

import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.ShutdownSignalException;
import io.tidings.TransportUnavailableException;
import io.tidings.spi.ITransportContext;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Two connections, so that consuming goes on while a broker that is short of memory or disk blocks publishing. */
final class Connections implements AutoCloseable {
    private static final int LARGEST_BROKER_MESSAGE = 512 << 20;
    private static final Duration LEAST_PATIENCE = Duration.ofSeconds(2);
    private static final Duration MOST_PATIENCE = Duration.ofDays(1);
    private static final int LEAST_COMMAND_MILLIS = 30_000;

    private final RabbitMqSettings settings;
    private final Threads threads;
    private final String application;
    private final Duration patience;
    private volatile @Nullable Link publishing;
    private volatile @Nullable Link consuming;
    private volatile boolean closed;

    Connections(ITransportContext context, RabbitMqSettings settings, Threads threads) {
        this.settings = settings;
        this.threads = threads;
        application = context.service().orElse("tidings");
        // An application that will not wait for an absent broker must still wait for a healthy one to answer.
        patience = Collections.min(
                List.of(MOST_PATIENCE, Collections.max(List.of(LEAST_PATIENCE, context.waitTimeout()))));
    }

    /** How long the broker may make no progress before a call gives up. */
    Duration patience() {
        return patience;
    }

    synchronized void connect() {
        if (closed) {
            throw new IllegalStateException("The RabbitMQ transport is closed.");
        }
        try {
            if (!answers(consuming)) {
                consuming = open("consumer");
            }
            Link current = publishing;
            if (current == null || !(current.isBlocked() || answers(current))) {
                publishing = open("publisher");
            }
        } catch (IOException | TimeoutException | ShutdownSignalException e) {
            throw new TransportUnavailableException(
                    "Could not connect to RabbitMQ at " + settings.endpoint + ": " + Failures.describe(e), e);
        } finally {
            if (closed) {
                close();
            }
        }
    }

    Link publishing() {
        return requireOpen(publishing);
    }

    /** Also serves declarations and questions, which an alarm must not hold up either. */
    Link consuming() {
        return requireOpen(consuming);
    }

    boolean canPublish() {
        Link link = publishing;
        return link != null && link.isOpen() && !link.isBlocked();
    }

    /** Does not wait for a connect that is under way; that one closes what it opens. */
    @Override
    public void close() {
        closed = true;
        Stream.of(consuming, publishing).filter(Objects::nonNull).forEach(link -> link.close(threads));
    }

    private Link requireOpen(@Nullable Link link) {
        if (link == null || !link.isOpen()) {
            throw new TransportUnavailableException("There is no connection to RabbitMQ at " + settings.endpoint + ".");
        }
        return link;
    }

    private static boolean answers(@Nullable Link link) {
        if (link == null) {
            return false;
        }
        try {
            Link.close(link.openChannel());
            return true;
        } catch (IOException | ShutdownSignalException silent) {
            link.sever();
            return false;
        }
    }

    private Link open(String role) throws IOException, TimeoutException {
        Endpoint endpoint = settings.endpoint;
        int millis = (int) patience.toMillis();
        ConnectionFactory factory = new ConnectionFactory();
        factory.setUsername(endpoint.user());
        factory.setPassword(endpoint.password());
        factory.setVirtualHost(endpoint.virtualHost());
        if (endpoint.secure()) {
            // Clients before 5.33, which an application may choose, check neither of these by themselves.
            factory.useSslProtocol(settings.tls.context());
            factory.enableHostnameVerification();
        }
        // The core reconnects. The client's recovery would silently skip the acknowledgements of earlier deliveries.
        factory.setAutomaticRecoveryEnabled(false);
        factory.setConnectionTimeout(millis);
        factory.setHandshakeTimeout(2 * millis);
        factory.setChannelRpcTimeout(Math.max(millis, LEAST_COMMAND_MILLIS));
        factory.setRequestedHeartbeat(Math.clamp(settings.heartbeat.toSeconds(), 1, 65_535));
        // A message above this limit would break the connection, come back, and break the next one.
        factory.setMaxInboundMessageBodySize(LARGEST_BROKER_MESSAGE + 1);
        factory.setThreadFactory(threads::newPlain);
        factory.setSharedExecutor(new CallingThreadExecutor());
        return new Link(factory, endpoint, application + " " + role);
    }
}

package io.tidings.servicebus;

import com.azure.messaging.servicebus.ServiceBusReceivedMessage;
import com.azure.messaging.servicebus.ServiceBusReceiverAsyncClient;
import io.tidings.Address;
import io.tidings.InvalidMessageException;
import io.tidings.MessageHeaders;
import io.tidings.MessagingException;
import io.tidings.TransportUnavailableException;
import io.tidings.spi.Envelope;
import io.tidings.spi.OutgoingMessage;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import reactor.core.publisher.BaseSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.publisher.Timed;

/** Receives from an entity without sessions, where each message has a lock of its own. */
final class MessageReceiver extends BufferedReceiver {
    private static final Logger LOG = System.getLogger(MessageReceiver.class.getName());
    private static final int MAX_CREDIT = 64;
    private static final long MAX_BUFFERED_BYTES = 64L << 20;

    private static final Duration CLOSING = Duration.ofSeconds(2);
    private static final Duration USING_UP = Duration.ofSeconds(3);
    /** The SDK's public abandon counts as a delivery. It keeps the outcome that does not for its blocking client. */
    private static final Optional<Method> RELEASE = findRelease();

    private final Sender sender;
    private final ServiceBusReceiverAsyncClient client;
    private final int maxCredit;
    private final Link link = new Link();
    /** Ends the waits of the retries that are held in place. */
    private final Sinks.Empty<Void> closing = Sinks.empty();

    private final Sinks.Empty<Void> broken = Sinks.empty();
    private int credit;

    MessageReceiver(
            Address.Source source,
            Entity entity,
            Connection connection,
            Sender sender,
            Duration lockDuration,
            long maxMessageSize) {
        super(source, entity, connection, lockDuration);
        this.sender = sender;
        this.client = connection.receiver(entity);
        this.maxCredit = Math.clamp(MAX_BUFFERED_BYTES / maxMessageSize, 1, MAX_CREDIT);
    }

    MessageReceiver open() {
        connection.call(
                source, () -> Mono.fromRunnable(() -> client.receiveMessages().subscribe(link)));
        return this;
    }

    @Override
    synchronized void demand(int missing) {
        int more = Math.min(missing, maxCredit) - credit;
        if (more > 0) {
            credit += more;
            SdkThreads.CALLS.schedule(() -> link.request(more));
        }
    }

    @Override
    boolean blocks(ServiceBusReceivedMessage stored, Set<Lease> held) {
        return held.stream().anyMatch(lease -> lease.message.getSequenceNumber() == stored.getSequenceNumber());
    }

    @Override
    void shutDown(List<Lease> unsettled) {
        closing.tryEmitEmpty();
        try {
            connection.call(
                    source,
                    () -> Flux.fromIterable(unsettled)
                            .flatMap(lease -> client.abandon(lease.message).onErrorComplete())
                            .then()
                            .timeout(CLOSING));
            useUpCredit();
            // The SDK detaches in the background. Once a later request is answered, the link takes no more messages.
            connection.call(source, () -> Mono.fromRunnable(link::cancel).then(roundTrip()));
        } catch (MessagingException e) {
            LOG.log(Level.DEBUG, "The messages of the " + source + " come back when their locks run out.", e);
        } finally {
            link.cancel();
            client.close();
        }
    }

    /** What was given back returns while the link has credit, and a message on its way at the end would stay locked. */
    private void useUpCredit() {
        long deadline = System.nanoTime() + USING_UP.toNanos();
        boolean arriving = true;
        while (arriving && deadline - System.nanoTime() > 0) {
            awaitReleased(() -> true, CLOSING);
            int before = credit();
            if (before > 0) {
                // A distant namespace or a busy machine takes longer to hand over what was sent before this answer.
                Duration pace = connection.call(source, this::roundTrip).orElseThrow();
                long patience = Math.min(pace.toNanos(), Math.max(0, deadline - System.nanoTime()));
                awaitReleased(() -> credit() < before, ROUND_TRIP.plusNanos(patience));
            }
            arriving = credit() < before;
        }
    }

    /** Has the broker answer a request on the link's connection, and says how long that took, up to a limit. */
    private Mono<Duration> roundTrip() {
        return connection
                .peek(entity, Long.MAX_VALUE, 1)
                .timed()
                .map(Timed::elapsedSinceSubscription)
                .timeout(CLOSING, Mono.just(CLOSING));
    }

    private synchronized int credit() {
        return credit;
    }

    private synchronized void arrived(ServiceBusReceivedMessage message) {
        credit--;
        offer(new MessageLease(message));
    }

    private static Optional<Method> findRelease() {
        try {
            Method release =
                    ServiceBusReceiverAsyncClient.class.getDeclaredMethod("release", ServiceBusReceivedMessage.class);
            return release.trySetAccessible() ? Optional.of(release) : Optional.empty();
        } catch (NoSuchMethodException e) {
            return Optional.empty();
        }
    }

    private final class Link extends BaseSubscriber<ServiceBusReceivedMessage> {
        @Override
        protected void hookOnSubscribe(org.reactivestreams.Subscription subscription) {
            // No credit until a call asks for messages.
        }

        @Override
        protected void hookOnNext(ServiceBusReceivedMessage message) {
            arrived(message);
        }

        @Override
        protected void hookOnError(Throwable cause) {
            fail(cause);
            broken.tryEmitEmpty();
        }

        @Override
        protected void hookOnComplete() {
            hookOnError(new TransportUnavailableException("Service Bus closed the link to the " + source + "."));
        }
    }

    private final class MessageLease extends Lease {
        /** Keeps a repeated redelivery from storing a second copy. */
        private volatile boolean copied;

        MessageLease(ServiceBusReceivedMessage message) {
            super(
                    MessageReceiver.this,
                    MessageReceiver.this.client,
                    message,
                    Wire.decode(message),
                    Wire.count(message));
        }

        @Override
        Mono<Void> linkBroken() {
            return broken.asMono();
        }

        @Override
        Mono<Void> renew() {
            return this.client.renewMessageLock(message).then();
        }

        @Override
        Mono<Void> release() {
            return RELEASE.isEmpty()
                    ? this.client.abandon(message)
                    : Mono.fromCallable(() -> (Mono<?>) RELEASE.get().invoke(this.client, message))
                            .flatMap(Mono::then);
        }

        @Override
        Mono<Void> redeliver(Envelope changed, Duration delay) {
            if (entity.subscription() != null) {
                return renew().doOnSuccess(ours -> retryInPlace(changed, delay));
            }
            // The renewal proves that the message is still ours to copy.
            Mono<Void> copy = renew().then(Mono.defer(() -> sender.store(
                            source, entity.name(), List.of(new OutgoingMessage(changed, delay, null)), false)))
                    .doOnSuccess(stored -> copied = true);
            return (copied ? Mono.<Void>empty() : copy)
                    .then(Mono.defer(this::complete))
                    .onErrorResume(
                            InvalidMessageException.class,
                            tooLarge -> park(changed.with(
                                    MessageHeaders.DEAD_LETTER_REASON,
                                    "non-retryable: it is too large to be stored again with its attempts")));
        }

        /** A temporary subscription has no queue to take a copy, and no consumer that would outlive this one. */
        private void retryInPlace(Envelope changed, Duration delay) {
            keepLocked(this::renew, delay)
                    .or(closing.asMono())
                    .then(connection.limit(
                            Mono.defer(() -> this.client.abandon(message, Wire.retry(changed, message)))))
                    .subscribe(
                            null,
                            cause -> LOG.log(
                                    Level.DEBUG,
                                    "A retry of the " + source + " lost its lock, and is repeated.",
                                    cause));
        }
    }
}

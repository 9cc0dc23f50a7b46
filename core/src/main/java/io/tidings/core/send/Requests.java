package io.tidings.core.send;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.tidings.Address;
import io.tidings.DestinationDeclaration;
import io.tidings.InvalidMessageException;
import io.tidings.MessageHeaders;
import io.tidings.MessagingException;
import io.tidings.RequestReplyException;
import io.tidings.SendOptions;
import io.tidings.core.connection.Connection;
import io.tidings.core.host.Deadline;
import io.tidings.core.host.Environment;
import io.tidings.core.host.IMessageObserver;
import io.tidings.core.host.SafeText;
import io.tidings.core.loop.Lease;
import io.tidings.core.loop.Outcome;
import io.tidings.core.loop.ReceiveLoop;
import io.tidings.core.routing.Router;
import io.tidings.spi.Envelope;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.ReentrantLock;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Request and reply. Replies are published to one topic for each service, where every instance that has made a request
 * has a temporary subscription and picks out its own. So nothing outlives an instance, on any transport.
 */
public final class Requests {
    private static final Logger LOG = System.getLogger(Requests.class.getName());
    private static final String REPLY_TOPIC = "tidings.replies";
    private static final Pattern REPLY_TOPICS =
            Pattern.compile(Pattern.quote(REPLY_TOPIC) + "(\\.[^\\p{Cc}\\p{Cs}]{1,100})?");
    private static final SendOptions NOW = SendOptions.defaults().withOutsideTransaction(true);

    private final Environment environment;
    private final Connection connection;
    private final Router router;
    private final Sender sender;
    private final Codec codec;
    private final Address.Subscription replies;
    private final Map<String, CompletableFuture<Envelope>> waiting = new ConcurrentHashMap<>();

    /** Guards the making of the loop. */
    private final ReentrantLock lock = new ReentrantLock();

    private volatile @Nullable ReceiveLoop loop;

    public Requests(Environment environment, Connection connection, Router router, Sender sender, Codec codec) {
        this.environment = environment;
        this.connection = connection;
        this.router = router;
        this.sender = sender;
        this.codec = codec;
        this.replies = new Address.Topic(
                        environment.service() == null ? REPLY_TOPIC : REPLY_TOPIC + "." + environment.service())
                .subscription(MessageIds.instanceName());
    }

    /** Whether a message is a request. The header is foreign input, so it can name nothing but a reply topic. */
    public static boolean expectsReply(Envelope message) {
        String topic = message.headers().get(MessageHeaders.REPLY_TO);
        return topic != null && REPLY_TOPICS.matcher(topic).matches();
    }

    public <R> R request(Object message, Class<R> replyType, Duration timeout) {
        SendOptions options = NOW.withTimeToLive(timeout);
        Address destination = Sender.route(router.queues(), message, options);
        String id = MessageIds.next();
        CompletableFuture<Envelope> reply = new CompletableFuture<>();
        String request = "The request " + id + " to " + destination;
        // On this thread, which has the correlation id and the trace that the request inherits.
        Encoded encoded = sender.encode(
                destination,
                message,
                options,
                Map.of(
                        MessageHeaders.ID,
                        id,
                        MessageHeaders.REPLY_TO,
                        replies.topic().name()));
        waiting.put(id, reply);
        try {
            // In the background, so that the timeout holds while the transport is down.
            environment.threads().execute(() -> {
                try {
                    sender.sendAfter(() -> listenFor(id), encoded);
                } catch (RuntimeException e) {
                    reply.completeExceptionally(e);
                }
            });
            return read(reply.get(timeout.toNanos(), TimeUnit.NANOSECONDS), replyType, request);
        } catch (TimeoutException e) {
            throw new RequestReplyException(
                    request + " got no answer in " + timeout + ". "
                            + requireNonNullElse(connection.connector().problem(), ""),
                    e);
        } catch (ExecutionException e) {
            throw new RequestReplyException(
                    request + " failed: " + SafeText.describe(requireNonNull(e.getCause())), e.getCause());
        } catch (RejectedExecutionException e) {
            encoded.observation().end(e);
            throw new RequestReplyException(request + " was not sent, because the application is stopping.", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new RequestReplyException(request + " was interrupted.", e);
        } finally {
            waiting.remove(id);
        }
    }

    /** Answers a request, with the caller's transaction if it has one. */
    public void reply(Envelope request, Object answer) {
        sender.send(
                replyTopic(request), answer, SendOptions.defaults(), Map.of(MessageHeaders.IN_REPLY_TO, request.id()));
    }

    /** Tells the requester at once that no answer will come. If that fails, the requester's timeout tells it. */
    public void refuse(Envelope request, String reason) {
        try {
            sender.send(
                    replyTopic(request),
                    new byte[0],
                    NOW,
                    Map.of(
                            MessageHeaders.IN_REPLY_TO,
                            request.id(),
                            MessageHeaders.REPLY_ERROR,
                            SafeText.line(reason)));
        } catch (RuntimeException e) {
            LOG.log(
                    Level.WARNING,
                    "A requester could not be told that its request failed, and will time out. "
                            + SafeText.describe(e));
        }
    }

    public void close(Deadline deadline) {
        waiting.values()
                .forEach(reply -> reply.completeExceptionally(new MessagingException("The application is stopping.")));
        ReceiveLoop listening = loop;
        if (listening != null) {
            listening.stop();
            listening.awaitStop(deadline);
            connection.discard(replies);
        }
    }

    private void listenFor(String id) {
        listen();
        if (!waiting.containsKey(id)) {
            throw new RequestReplyException("The request " + id + " timed out before it could be sent.");
        }
    }

    private void listen() {
        lock.lock();
        try {
            if (loop == null) {
                DestinationDeclaration declaration =
                        DestinationDeclaration.of(replies).withTemporary(true);
                ReceiveLoop opening = new ReceiveLoop(
                        declaration,
                        connection,
                        environment,
                        8,
                        environment.threads(),
                        this::receive,
                        IMessageObserver.NONE);
                opening.open();
                connection.destinations().keep(declaration);
                opening.start();
                loop = opening;
            }
        } finally {
            lock.unlock();
        }
    }

    private void receive(Lease lease) {
        Envelope reply = lease.delivery().envelope();
        CompletableFuture<Envelope> requester =
                waiting.get(reply.headers().getOrDefault(MessageHeaders.IN_REPLY_TO, ""));
        if (requester != null) {
            requester.complete(reply);
        }
        lease.settle(Outcome.COMPLETE);
    }

    private <R> R read(Envelope reply, Class<R> type, String request) {
        String error = reply.headers().get(MessageHeaders.REPLY_ERROR);
        if (error != null) {
            throw new RequestReplyException(request + " failed at its handler: " + SafeText.line(error));
        }
        try {
            @SuppressWarnings("unchecked") // Class.cast would refuse the box of a primitive type
            R answer = (R) codec.read(reply.body(), type);
            return answer;
        } catch (InvalidMessageException e) {
            throw new RequestReplyException(request + " got an answer that cannot be read. " + e.getMessage(), e);
        }
    }

    private static Address.Topic replyTopic(Envelope request) {
        return new Address.Topic(requireNonNull(request.headers().get(MessageHeaders.REPLY_TO)));
    }
}

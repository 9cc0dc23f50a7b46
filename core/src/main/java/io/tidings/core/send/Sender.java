package io.tidings.core.send;

import io.tidings.Address;
import io.tidings.Limits;
import io.tidings.MessagingException;
import io.tidings.SendOptions;
import io.tidings.core.host.Deadline;
import io.tidings.core.host.Environment;
import io.tidings.core.host.IMessageObserver;
import io.tidings.core.routing.Routes;
import io.tidings.core.send.Paths.Path;
import io.tidings.spi.ITransaction;
import io.tidings.spi.OutgoingMessage;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Sends to queues and topics alike: route, encode, choose a path, store. */
public final class Sender {
    private record Group(Address destination, Path path) {}

    private final Environment environment;
    private final Encoder encoder;
    private final Paths paths;
    private final AsyncLanes directLanes;
    private final AsyncLanes outboxLanes;

    public Sender(Environment environment, Encoder encoder, Paths paths) {
        this.environment = environment;
        this.encoder = encoder;
        this.paths = paths;
        this.directLanes = new AsyncLanes(environment, (to, messages) -> paths.send(Path.DIRECT, to, messages, null));
        this.outboxLanes = new AsyncLanes(environment, (to, messages) -> paths.send(Path.OUTBOX, to, messages, null));
    }

    public String send(Routes<?> routes, Object message, SendOptions options) {
        return send(route(routes, message, options), message, options, Map.of());
    }

    /** Checks and encodes every message before it stores any. */
    public List<String> sendBatch(Routes<?> routes, Collection<?> messages, SendOptions options) {
        checkBatch(messages, options);
        ITransaction transaction = paths.transactionFor(options);
        List<Encoded> all = new ArrayList<>(messages.size());
        Map<Group, List<Encoded>> groups = new LinkedHashMap<>();
        observed(all, () -> {
            for (Object message : messages) {
                Encoded encoded = encoder.encode(route(routes, message, options), message, options, Map.of());
                all.add(encoded);
                groups.computeIfAbsent(group(encoded, transaction), group -> new ArrayList<>())
                        .add(encoded);
            }
            storeAll(groups, transaction);
        });
        return all.stream().map(Encoded::id).toList();
    }

    public CompletableFuture<String> sendAsync(Routes<?> routes, Object message, SendOptions options) {
        if (paths.transactionFor(options) != null) {
            return CompletableFuture.completedFuture(send(routes, message, options));
        }
        Encoded encoded = encoder.encode(route(routes, message, options), message, options, Map.of());
        AsyncLanes lanes;
        try {
            lanes = group(encoded, null).path() == Path.DIRECT ? directLanes : outboxLanes;
        } catch (RuntimeException e) {
            encoded.observation().end(e);
            throw e;
        }
        CompletableFuture<String> stored = new CompletableFuture<>();
        lanes.add(encoded.destination(), encoded.outgoing(), failure -> {
            encoded.observation().end(failure);
            if (failure == null) {
                reportSent(List.of(encoded), null);
                stored.complete(encoded.id());
            } else {
                stored.completeExceptionally(failure);
            }
        });
        return stored;
    }

    /** Waits for the asynchronous sends that are pending. */
    public void flush(Deadline deadline) {
        directLanes.flush(deadline);
        outboxLanes.flush(deadline);
    }

    static Address route(Routes<?> routes, Object message, SendOptions options) {
        Optional<String> override = options.destination();
        return override.isPresent() ? routes.named(override.get()) : routes.of(Encoder.typeOf(message));
    }

    /** @param own headers that the core adds */
    String send(Address destination, Object message, SendOptions options, Map<String, String> own) {
        ITransaction transaction = paths.transactionFor(options);
        Encoded encoded = encoder.encode(destination, message, options, own);
        List<Encoded> one = List.of(encoded);
        observed(one, () -> store(group(encoded, transaction), one, transaction));
        return encoded.id();
    }

    Encoded encode(Address destination, Object message, SendOptions options, Map<String, String> own) {
        return encoder.encode(destination, message, options, own);
    }

    /** Stores a message outside any transaction, unless the step before it throws. */
    void sendAfter(Runnable step, Encoded encoded) {
        List<Encoded> one = List.of(encoded);
        observed(one, () -> {
            step.run();
            store(group(encoded, null), one, null);
        });
    }

    /** Ends the messages' observations with the result of storing them. */
    static void observed(List<Encoded> messages, Runnable store) {
        try {
            store.run();
        } catch (RuntimeException | Error e) {
            messages.forEach(encoded -> encoded.observation().end(e));
            throw e;
        }
        messages.forEach(encoded -> encoded.observation().end(null));
    }

    void reportSent(List<Encoded> messages, @Nullable ITransaction transaction) {
        IMessageObserver observer = environment.observer();
        if (observer.equals(IMessageObserver.NONE)) {
            return;
        }
        Runnable report = () -> messages.forEach(sent -> observer.sent(
                sent.destination(), sent.message(), sent.outgoing().envelope()));
        if (transaction == null) {
            report.run();
        } else if (!transaction.isRollbackOnly()) {
            transaction.afterCommit(report);
        }
    }

    private Group group(Encoded encoded, @Nullable ITransaction transaction) {
        return new Group(encoded.destination(), paths.choose(encoded.destination(), encoded.outgoing(), transaction));
    }

    /** A failure after the first destination must not pass for one that stored nothing. */
    private void storeAll(Map<Group, List<Encoded>> groups, @Nullable ITransaction transaction) {
        List<Address> done = new ArrayList<>();
        try {
            groups.forEach((group, messages) -> {
                store(group, messages, transaction);
                done.add(group.destination());
            });
        } catch (MessagingException e) {
            throw done.isEmpty()
                    ? e
                    : new MessagingException("The batch was sent only to " + done + ". " + e.getMessage(), e);
        }
    }

    private void store(Group group, List<Encoded> messages, @Nullable ITransaction transaction) {
        List<OutgoingMessage> outgoing = new ArrayList<>(messages.size());
        messages.forEach(encoded -> outgoing.add(encoded.outgoing()));
        paths.send(group.path(), group.destination(), outgoing, transaction);
        reportSent(messages, transaction);
    }

    private static void checkBatch(Collection<?> messages, SendOptions options) {
        if (messages.size() > Limits.MAX_BATCH_SIZE) {
            throw new IllegalArgumentException("The batch has " + messages.size() + " messages; the limit is "
                    + Limits.MAX_BATCH_SIZE + ". Split it.");
        }
        if (messages.size() > 1 && options.deduplicationId().isPresent()) {
            throw new IllegalArgumentException(
                    "One deduplication id would drop all but the first message of a batch. Send them singly.");
        }
    }
}

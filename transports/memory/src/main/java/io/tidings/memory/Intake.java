package io.tidings.memory;

import io.tidings.Address;
import io.tidings.MessagingException;
import io.tidings.spi.ITransaction;
import io.tidings.spi.ITransportContext;
import io.tidings.spi.OutgoingMessage;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Puts one application's messages into the broker, as room and its transactions allow. */
final class Intake {
    private static final String TOKEN_PREFIX = "memory-";

    private final MemoryBroker broker;
    private final ITransportContext context;
    private final MemorySettings settings;

    /** The tokens of messages that open transactions have scheduled. Guarded by the broker's lock. */
    private final Set<String> uncommitted = new HashSet<>();

    /** Guarded by the broker's lock. */
    private boolean closed;

    private record Schedule(String token, Instant due) {}

    Intake(MemoryBroker broker, ITransportContext context, MemorySettings settings) {
        this.broker = broker;
        this.context = context;
        this.settings = settings;
    }

    void send(Address destination, List<OutgoingMessage> messages) {
        accept(destination, messages, null);
    }

    String schedule(Address destination, OutgoingMessage message, Instant due) {
        String token = TOKEN_PREFIX + UUID.randomUUID();
        accept(destination, List.of(message), new Schedule(token, due));
        return token;
    }

    boolean cancel(String token) {
        if (!token.startsWith(TOKEN_PREFIX)) {
            throw new IllegalArgumentException(
                    "The memory transport did not make this token. Pass the one that schedule returned.");
        }
        Optional<ITransaction> transaction = context.transaction();
        return broker.locked(() -> {
            Instant now = context.clock().instant();
            boolean waiting = uncommitted.remove(token);
            for (Buffer buffer : broker.buffers()) {
                Stored message = buffer.unschedule(token, now).orElse(null);
                if (message != null) {
                    waiting = true;
                    transaction.ifPresent(open -> open.afterRollback(() -> broker.change(
                            () -> buffer.add(message, context.clock().instant()))));
                }
            }
            return waiting;
        });
    }

    void close() {
        broker.change(() -> {
            closed = true;
            broker.roomFreed.signalAll();
        });
    }

    private void accept(Address destination, List<OutgoingMessage> messages, @Nullable Schedule schedule) {
        if (messages.stream().anyMatch(message -> message.deduplicationId() != null)) {
            broker.change(() -> broker.recentIds.checkRoom(context.clock().instant()));
        }
        ITransaction transaction = context.transaction().orElse(null);
        if (transaction == null) {
            reportDiscarded(destination, broker.locked(() -> storeAsRoomComes(destination, messages, schedule)));
        } else {
            storeAfterCommit(transaction, destination, List.copyOf(messages), schedule);
        }
    }

    private int storeAsRoomComes(Address destination, List<OutgoingMessage> messages, @Nullable Schedule schedule) {
        int needed = settings.fullMode() == MemorySettings.FullMode.FAIL ? messages.size() : 1;
        int discarded = 0;
        int stored = 0;
        while (stored < messages.size()) {
            int count = Math.min(awaitRoom(destination, needed, stored), messages.size() - stored);
            discarded += store(destination, messages.subList(stored, stored + count), schedule);
            stored += count;
        }
        return discarded;
    }

    /** Reserves nothing, as a transaction could then wait for its own room. So a commit may overstep the capacity. */
    private void storeAfterCommit(
            ITransaction transaction,
            Address destination,
            List<OutgoingMessage> messages,
            @Nullable Schedule schedule) {
        broker.change(() -> {
            if (context.createsTopology() && destination instanceof Address.Queue) {
                broker.create(destination, context.clock().instant());
            }
            awaitRoom(destination, Math.min(messages.size(), settings.capacity()), 0);
            if (schedule != null) {
                transaction.afterRollback(() -> broker.change(() -> uncommitted.remove(schedule.token())));
                uncommitted.add(schedule.token());
            }
        });
        transaction.afterCommit(() -> reportDiscarded(destination, broker.locked(() -> {
            if (schedule != null && !uncommitted.remove(schedule.token())) {
                return 0;
            }
            // The send has returned, so it must not fail even if its destination was deleted since.
            broker.create(destination, context.clock().instant());
            return store(destination, messages, schedule);
        })));
    }

    /** Returns how many messages found no subscription. */
    private int store(Address destination, List<OutgoingMessage> messages, @Nullable Schedule schedule) {
        List<Buffer> targets = broker.targets(destination);
        if (targets.isEmpty()) {
            return messages.size();
        }
        Instant now = context.clock().instant();
        for (OutgoingMessage message : messages) {
            String id = message.deduplicationId();
            if (id == null || broker.recentIds.add(destination, id, now, context.deduplicationWindow())) {
                Instant due = schedule == null ? now.plus(message.delay()) : schedule.due();
                for (Buffer buffer : targets) {
                    buffer.add(new Stored(message.envelope(), due, schedule == null ? null : schedule.token()), now);
                }
            }
        }
        return 0;
    }

    /** Returns the room that every target has, once that is at least what is needed. */
    private int awaitRoom(Address destination, int needed, int stored) {
        long patience = settings.fullMode() == MemorySettings.FullMode.FAIL
                ? 0
                : context.waitTimeout().toNanos();
        while (!closed) {
            if (stored > 0 && destination instanceof Address.Source && !broker.exists(destination)) {
                throw new MessagingException("The " + destination + " was deleted during the send.");
            }
            Buffer fullest = null;
            for (Buffer buffer : broker.targets(destination)) {
                fullest = fullest == null || buffer.size() > fullest.size() ? buffer : fullest;
            }
            if (fullest == null) {
                return Integer.MAX_VALUE;
            }
            if (settings.capacity() - fullest.size() >= needed) {
                return settings.capacity() - fullest.size();
            }
            if (patience <= 0) {
                throw full(fullest, needed, stored);
            }
            try {
                patience = broker.roomFreed.awaitNanos(patience);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new MessagingException(
                        "Interrupted while " + fullest.source + " was full. " + outcome(stored), e);
            }
        }
        throw new MessagingException("The memory transport is closed. " + outcome(stored));
    }

    private MessagingException full(Buffer buffer, int needed, int stored) {
        int parked = buffer.deadLetters.size();
        return new MessagingException(("The %s is full: it holds %d messages and %d dead letters, with no room for %d"
                        + " more. %s Consume it, replay or delete its dead letters, or raise tidings.memory.capacity from %d.")
                .formatted(
                        buffer.source, buffer.size() - parked, parked, needed, outcome(stored), settings.capacity()));
    }

    private static String outcome(int stored) {
        return stored == 0 ? "Nothing was stored." : "Only the first " + stored + " of the batch were stored.";
    }

    private void reportDiscarded(Address destination, int count) {
        if (count > 0 && destination instanceof Address.Topic topic) {
            context.discarded(topic, count);
        }
    }
}

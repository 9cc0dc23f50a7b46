package io.tidings.sql;

import static java.util.Objects.requireNonNull;

import io.tidings.Address;
import io.tidings.MessagingException;
import io.tidings.TransportUnavailableException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/**
 * Lets threads that send to one destination at the same time share a statement and a commit. There is no timer: a
 * sender that finds no insert running does its own at once, and those that arrive meanwhile make up the next.
 */
final class SharedInserts {
    private static final int MAX_SHARED_BYTES = 64 << 10;

    /** A destination is present while one of its inserts runs. Its list is touched only under the map's lock on it. */
    private final Map<Address, List<Ticket>> waiting = new ConcurrentHashMap<>();

    private final IInsert insert;

    /** Stores rows atomically, and returns false if the destination has no source to take them. */
    interface IInsert {
        boolean store(Address destination, List<NewRow> rows);
    }

    /** One sender's rows, and what its thread is to do once it is woken. */
    private record Ticket(List<NewRow> rows, CompletableFuture<BooleanSupplier> next) {}

    SharedInserts(IInsert insert) {
        this.insert = insert;
    }

    /** Only for a thread outside any transaction. */
    boolean store(Address destination, List<NewRow> rows) {
        long bytes = 0;
        for (NewRow row : rows) {
            bytes += row.size();
        }
        if (bytes > MAX_SHARED_BYTES) {
            return insert.store(destination, rows);
        }
        Ticket ticket = new Ticket(rows, new CompletableFuture<>());
        waiting.compute(destination, (key, queue) -> {
            if (queue == null) {
                ticket.next.complete(() -> lead(destination, List.of(ticket)));
                return new ArrayList<>();
            }
            queue.add(ticket);
            return queue;
        });
        return ticket.next.join().getAsBoolean();
    }

    /** Inserts for a group, on the thread of its first member. */
    private boolean lead(Address destination, List<Ticket> group) {
        Function<Ticket, BooleanSupplier> outcome;
        try {
            List<NewRow> rows = new ArrayList<>();
            group.forEach(member -> rows.addAll(member.rows));
            boolean stored = insert.store(destination, rows);
            outcome = member -> () -> stored;
        } catch (RuntimeException | Error e) {
            outcome = member ->
                    group.size() > 1 && wasRefused(e) ? () -> insert.store(destination, member.rows) : fail(e);
        }
        for (Ticket member : group.subList(1, group.size())) {
            member.next.complete(outcome.apply(member));
        }
        handOver(destination);
        return outcome.apply(group.get(0)).getAsBoolean();
    }

    private void handOver(Address destination) {
        waiting.compute(destination, (key, queue) -> {
            if (queue == null || queue.isEmpty()) {
                return null;
            }
            queue.get(0).next.complete(() -> lead(destination, takeWaiting(destination)));
            return queue;
        });
    }

    /** The group is closed only when its leader runs, so the senders that the last insert has just freed can join it. */
    private List<Ticket> takeWaiting(Address destination) {
        return requireNonNull(waiting.put(destination, new ArrayList<>()));
    }

    /** Whether the database answered with an error, so that nothing was stored and one member's row may be to blame. */
    private static boolean wasRefused(Throwable failure) {
        return failure instanceof MessagingException
                && !(failure instanceof TransportUnavailableException)
                && Fault.of(failure) != Fault.DISCONNECTED;
    }

    /** Each sender gets an exception of its own, with its own stack trace. */
    private static BooleanSupplier fail(Throwable failure) {
        return () -> {
            String message = String.valueOf(failure.getMessage());
            throw failure instanceof TransportUnavailableException
                    ? new TransportUnavailableException(message, failure)
                    : new MessagingException(message, failure);
        };
    }
}

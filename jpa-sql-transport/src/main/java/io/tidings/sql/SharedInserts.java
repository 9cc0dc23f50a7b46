package io.tidings.sql;

import io.tidings.Address;
import io.tidings.MessagingException;
import io.tidings.TransportUnavailableException;
import io.tidings.spi.SharedWrites;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;

/** Lets threads that send to one destination at the same time share a statement, a connection and a commit. */
final class SharedInserts {
    private static final int MAX_SHARED_BYTES = 64 << 10;

    /** A slow database is not helped by more connections, so senders wait this long before they take another. */
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final IInsert insert;
    private final SharedWrites<List<NewRow>, Boolean> writes = new SharedWrites<>(PATIENCE, this::storeAll);

    /** Stores rows atomically, and returns false if the destination has no source to take them. */
    interface IInsert {
        boolean store(Address destination, List<NewRow> rows);
    }

    SharedInserts(IInsert insert) {
        this.insert = insert;
    }

    /** Only for a thread outside any transaction. */
    boolean store(Address destination, List<NewRow> rows) {
        long bytes = 0;
        for (NewRow row : rows) {
            bytes += row.size();
        }
        return bytes > MAX_SHARED_BYTES ? insert.store(destination, rows) : writes.write(destination, rows);
    }

    private List<Supplier<Boolean>> storeAll(Address destination, List<List<NewRow>> parts) {
        try {
            List<NewRow> rows = new ArrayList<>();
            parts.forEach(rows::addAll);
            boolean stored = insert.store(destination, rows);
            return Collections.nCopies(parts.size(), () -> stored);
        } catch (RuntimeException e) {
            // One part's row may be to blame.
            return parts.size() > 1 && Fault.isRefusal(e)
                    ? parts.stream()
                            .<Supplier<Boolean>>map(own -> () -> insert.store(destination, own))
                            .toList()
                    : Collections.nCopies(parts.size(), fail(e));
        }
    }

    /** Each sender gets an exception of its own, with its own stack trace. */
    private static Supplier<Boolean> fail(Throwable failure) {
        return () -> {
            String message = String.valueOf(failure.getMessage());
            throw failure instanceof TransportUnavailableException
                    ? new TransportUnavailableException(message, failure)
                    : new MessagingException(message, failure);
        };
    }
}

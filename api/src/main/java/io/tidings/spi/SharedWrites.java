package io.tidings.spi;

import io.tidings.Address;
import io.tidings.MessagingException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets threads that send to one destination at the same time share a request. There is no timer: a sender that finds no
 * write under way does its own at once, and those that arrive meanwhile make up the next. Thread-safe.
 *
 * @param <T> what one sender has to write
 * @param <R> what it gets back
 */
public final class SharedWrites<T, R> {
    /** The group that formed last, for as long as it has not been written. */
    private final Map<Address, Group> latest = new ConcurrentHashMap<>();

    private final IWriter<T, R> writer;
    private final long patience;

    /** Writes for a group, on the thread of its first member. */
    public interface IWriter<T, R> {
        /** Returns a step for each part, which that part's own thread then runs to get its result or its exception. */
        List<Supplier<R>> write(Address destination, List<T> parts);
    }

    /** @param patience how long a group waits for the write before it, after which both are under way */
    public SharedWrites(Duration patience, IWriter<T, R> writer) {
        this.patience = TimeUnit.NANOSECONDS.convert(patience);
        this.writer = writer;
    }

    /** Returns or throws what the writer's step for this part does. */
    public R write(Address destination, T part) {
        Seat seat = new Seat();
        Group group = latest.compute(destination, (key, last) -> seat.take(last, part));
        List<Supplier<R>> steps = seat.index == 0 ? lead(destination, group, seat.before) : group.steps.join();
        return steps.get(seat.index).get();
    }

    private List<Supplier<R>> lead(Address destination, Group group, @Nullable Group before) {
        boolean interrupted = false;
        try {
            if (before != null) {
                before.awaitEnd();
            }
            // Only now, so that the senders that the last write has just freed can still join.
            latest.compute(destination, (key, same) -> group.close());
            // The leader's interrupt is no reason for the others to fail.
            interrupted = group.parts.size() > 1 && Thread.interrupted();
            List<Supplier<R>> steps = writer.write(destination, group.parts);
            group.steps.complete(steps);
            return steps;
        } catch (RuntimeException | Error e) {
            group.steps.complete(Collections.nCopies(group.parts.size(), () -> {
                throw new MessagingException("A send that was shared with other threads failed: " + e, e);
            }));
            throw e;
        } finally {
            latest.remove(destination, group);
            group.ended.countDown();
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Until it is closed, it changes only under the map's lock on its destination. */
    private final class Group {
        final List<T> parts = new ArrayList<>();
        final CompletableFuture<List<Supplier<R>>> steps = new CompletableFuture<>();
        final CountDownLatch ended = new CountDownLatch(1);
        boolean closed;

        Group close() {
            closed = true;
            return this;
        }

        void awaitEnd() {
            try {
                var _ = ended.await(patience, TimeUnit.NANOSECONDS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** One sender's place in a group. */
    private final class Seat {
        int index;

        @Nullable
        Group before;

        Group take(@Nullable Group last, T part) {
            Group group = last == null || last.closed ? new Group() : last;
            before = last;
            index = group.parts.size();
            group.parts.add(part);
            return group;
        }
    }
}

package io.tidings.test;

import static java.util.Objects.requireNonNull;

import io.tidings.cdi.ForTidings;
import io.tidings.core.host.Deadline;
import io.tidings.test.Sighting.Kind;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Shows a test what became of messages, waits for them, and moves time. Inject it. Thread-safe.
 *
 * <p>Lists are oldest first, and a type stands for its subtypes too. Every wait that times out throws an {@link
 * AssertionError} that says what was seen instead.
 */
@ApplicationScoped
public class MessagingHarness {
    private static final Duration POLL = Duration.ofMillis(5);

    @Inject
    Recording recording;

    @Inject
    Idleness idleness;

    @Inject
    @ForTidings
    MovableClock clock;

    private volatile Duration timeout = Duration.ofSeconds(10);

    /** What was enqueued, published or scheduled. A send inside a transaction counts once that has committed. */
    public <T> List<T> sent(Class<T> type) {
        return recording.messages(Kind.SENT, type);
    }

    /** What was completed: once for each queue or subscription that did so. */
    public <T> List<T> handled(Class<T> type) {
        return recording.messages(Kind.HANDLED, type);
    }

    /** One entry for each delivery that failed and is to be tried again. */
    public <T> List<T> retried(Class<T> type) {
        return recording.messages(Kind.RETRIED, type);
    }

    /** What became a dead letter. A body that came from elsewhere and reached no handler is a {@code byte[]}. */
    public <T> List<T> parked(Class<T> type) {
        return recording.messages(Kind.PARKED, type);
    }

    /** Returns the first of {@link #sent}, as soon as there is one. */
    public <T> T awaitSent(Class<T> type) {
        return awaitSent(type, message -> true);
    }

    public <T> T awaitSent(Class<T> type, Predicate<? super T> test) {
        return awaitFirst(Kind.SENT, type, test);
    }

    /** Returns the first of {@link #handled}, as soon as there is one. */
    public <T> T awaitHandled(Class<T> type) {
        return awaitHandled(type, message -> true);
    }

    public <T> T awaitHandled(Class<T> type, Predicate<? super T> test) {
        return awaitFirst(Kind.HANDLED, type, test);
    }

    /** Returns the first of {@link #retried}, as soon as there is one. */
    public <T> T awaitRetried(Class<T> type) {
        return awaitRetried(type, message -> true);
    }

    public <T> T awaitRetried(Class<T> type, Predicate<? super T> test) {
        return awaitFirst(Kind.RETRIED, type, test);
    }

    /** Returns the first of {@link #parked}, as soon as there is one. */
    public <T> T awaitParked(Class<T> type) {
        return awaitParked(type, message -> true);
    }

    public <T> T awaitParked(Class<T> type, Predicate<? super T> test) {
        return awaitFirst(Kind.PARKED, type, test);
    }

    /**
     * Waits until no handler or job runs or is due, and whatever they sent has been handled too. On the memory transport,
     * a message that waits for a delay or a backoff is not due. On the others, the backlog must be empty.
     */
    public void awaitIdle() {
        poll(
                () -> idleness.isIdle() ? Optional.of(true) : Optional.empty(),
                () -> "Messaging was still busy " + idleness.work());
    }

    /**
     * Moves the {@link #clock} forward, and returns when what fell due has run. It is one jump: a backoff that begins
     * after it counts from the new time.
     *
     * @throws UnsupportedOperationException unless the transport is {@code memory}, with no store
     */
    public void advance(Duration amount) {
        if (amount.isNegative()) {
            throw new IllegalArgumentException("The clock cannot go back by " + amount.negated() + ".");
        }
        if (!idleness.isInMemory()) {
            throw new UnsupportedOperationException(
                    "A database or a broker keeps its own time. To advance the clock, use"
                            + " tidings.transport=memory with no datasource.");
        }
        // An attempt that failed only after the jump would start its backoff from there.
        awaitIdle();
        clock.advance(amount);
        awaitIdle();
    }

    /** The clock that Tidings goes by. It runs as the system's does, and is ahead by what has been advanced. */
    public Clock clock() {
        return clock;
    }

    /** Sets how long each wait may take. The default is 10 seconds. */
    public void setTimeout(Duration timeout) {
        this.timeout = requireNonNull(timeout, "timeout");
    }

    /** Forgets what has been recorded, for tests that share a deployment. Messages and the clock stay as they are. */
    public void clear() {
        recording.clear();
    }

    private <T> T awaitFirst(Kind kind, Class<T> type, Predicate<? super T> test) {
        return poll(
                () -> recording.messages(kind, type).stream().filter(test).findFirst(),
                () -> "No matching " + type.getSimpleName() + " was " + kind);
    }

    private <T> T poll(Supplier<Optional<T>> result, Supplier<String> complaint) {
        Deadline deadline = Deadline.after(timeout);
        for (Optional<T> found = result.get(); ; found = result.get()) {
            if (found.isPresent()) {
                return found.get();
            }
            if (deadline.hasPassed() || Thread.currentThread().isInterrupted()) {
                throw new AssertionError(complaint.get() + " after " + timeout.toMillis() + " ms.\n"
                        + recording.summary() + "\n" + idleness.consumers());
            }
            LockSupport.parkNanos(POLL.toNanos());
        }
    }
}

package io.tidings;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * When a failed message is tried again, and when it is parked.
 *
 * @param maxAttempts how many attempts a message gets
 * @param backoff the wait between attempts
 * @param unmatchedMaxAttempts how many deliveries may find no handler
 * @param nonRetryable exceptions that park a message at once, also as subclasses or causes
 * @param deadLetterDestination the queue that takes dead letters on a transport with no place of its own for them
 */
public record RetryPolicy(
        int maxAttempts,
        IBackoff backoff,
        int unmatchedMaxAttempts,
        Set<Class<? extends Throwable>> nonRetryable,
        @Nullable String deadLetterDestination) {
    public static final Duration INITIAL_DELAY = Duration.ofSeconds(1);
    public static final Duration MAX_DELAY = Duration.ofMinutes(5);

    public RetryPolicy {
        Limits.checkPositive("maxAttempts", maxAttempts);
        Limits.checkPositive("unmatchedMaxAttempts", unmatchedMaxAttempts);
        requireNonNull(backoff, "backoff");
        nonRetryable = Set.copyOf(nonRetryable);
    }

    /** 10 attempts, 1 second doubling to 5 minutes, and 50 deliveries for a type with no handler. */
    public static RetryPolicy defaults() {
        return new RetryPolicy(10, IBackoff.exponential(INITIAL_DELAY, MAX_DELAY), 50, Set.of(), null);
    }

    public RetryPolicy withMaxAttempts(int max) {
        return new RetryPolicy(max, backoff, unmatchedMaxAttempts, nonRetryable, deadLetterDestination);
    }

    public RetryPolicy withBackoff(IBackoff wait) {
        return new RetryPolicy(maxAttempts, wait, unmatchedMaxAttempts, nonRetryable, deadLetterDestination);
    }

    public RetryPolicy withUnmatchedMaxAttempts(int max) {
        return new RetryPolicy(maxAttempts, backoff, max, nonRetryable, deadLetterDestination);
    }

    /** Adds an exception to those that park a message at once. */
    public RetryPolicy withNonRetryable(Class<? extends Throwable> exception) {
        Set<Class<? extends Throwable>> all = new HashSet<>(nonRetryable);
        all.add(exception);
        return new RetryPolicy(maxAttempts, backoff, unmatchedMaxAttempts, all, deadLetterDestination);
    }

    public RetryPolicy withDeadLetterDestination(String queue) {
        String name = Limits.checkName("dead-letter destination", queue);
        return new RetryPolicy(maxAttempts, backoff, unmatchedMaxAttempts, nonRetryable, name);
    }
}

package io.tidings.core.dispatch;

import io.tidings.ConfigurationException;
import io.tidings.IBackoff;
import io.tidings.RetryPolicy;
import io.tidings.core.routing.MessageTypes;
import io.tidings.spi.Settings;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Lays the {@code tidings.retry.*} settings over the policy that the application wrote in code. */
public final class RetrySettings {
    private RetrySettings() {}

    public static RetryPolicy apply(Settings settings, RetryPolicy inCode, MessageTypes types) {
        RetryPolicy policy = inCode.withMaxAttempts(
                        settings.integer("retry.max-attempts", 1).orElse(inCode.maxAttempts()))
                .withUnmatchedMaxAttempts(
                        settings.integer("retry.unmatched-max-attempts", 1).orElse(inCode.unmatchedMaxAttempts()))
                .withBackoff(backoff(settings).orElse(inCode.backoff()));
        policy = settings.name("retry.dead-letter-destination")
                .map(policy::withDeadLetterDestination)
                .orElse(policy);
        for (String name : settings.list("retry.non-retryable")) {
            Class<?> exception = types.loadConfigured(name)
                    .filter(Throwable.class::isAssignableFrom)
                    .orElseThrow(() -> new ConfigurationException("tidings.retry.non-retryable lists '" + name
                            + "', which is no exception class of this application. Give full class names."));
            policy = policy.withNonRetryable(exception.asSubclass(Throwable.class));
        }
        return policy;
    }

    private static Optional<IBackoff> backoff(Settings settings) {
        Optional<Duration> initial = settings.duration("retry.initial-delay");
        Optional<Duration> max = settings.duration("retry.max-delay");
        if (initial.isEmpty() && max.isEmpty()) {
            return Optional.empty();
        }
        Duration first = initial.orElse(RetryPolicy.INITIAL_DELAY);
        if (initial.isPresent() && max.isPresent() && first.compareTo(max.get()) > 0) {
            throw new ConfigurationException(
                    "tidings.retry.initial-delay is longer than tidings.retry.max-delay. Change one.");
        }
        return Optional.of(
                IBackoff.exponential(first, max.orElse(Collections.max(List.of(first, RetryPolicy.MAX_DELAY)))));
    }
}

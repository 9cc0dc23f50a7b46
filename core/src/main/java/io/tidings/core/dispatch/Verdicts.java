package io.tidings.core.dispatch;

import io.tidings.Address;
import io.tidings.IReceivedMessage;
import io.tidings.Limits;
import io.tidings.MessageHeaders;
import io.tidings.RejectOptions;
import io.tidings.RetryPolicy;
import io.tidings.UnhandledMessageTypeException;
import io.tidings.core.connection.Connection;
import io.tidings.core.host.Environment;
import io.tidings.core.host.IMessageObserver.Result;
import io.tidings.core.host.SafeText;
import io.tidings.core.loop.Attempts;
import io.tidings.core.loop.Outcome;
import io.tidings.core.send.DirectPath;
import io.tidings.core.send.Outbox;
import io.tidings.core.send.Requests;
import io.tidings.spi.Delivery;
import io.tidings.spi.Envelope;
import io.tidings.spi.ISupportsDeadLetter;
import io.tidings.spi.ISupportsRedeliveryDelay;
import io.tidings.spi.OutgoingMessage;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The retry policy at work: what becomes of a message that was not handled. */
public final class Verdicts {
    private static final Logger LOG = System.getLogger(Verdicts.class.getName());

    private final Environment environment;
    private final RetryPolicy policy;
    private final Connection connection;
    private final DirectPath direct;
    private final @Nullable Outbox outbox;

    public Verdicts(
            Environment environment,
            RetryPolicy policy,
            Connection connection,
            DirectPath direct,
            @Nullable Outbox outbox) {
        this.environment = environment;
        this.policy = policy;
        this.connection = connection;
        this.direct = direct;
        this.outbox = outbox;
    }

    RetryPolicy policy() {
        return policy;
    }

    /** The handler threw. */
    Outcome failed(Attempts attempts, int maxAttempts, Throwable failure) {
        Envelope next = attempts.afterFailure();
        // A requester is told of the failure at once, so the work must not be done behind its back afterwards.
        if (Requests.expectsReply(next) || isNonRetryable(failure)) {
            return park(attempts, next, "non-retryable: " + SafeText.describe(failure), failure);
        }
        if (attempts.current() >= maxAttempts) {
            return park(attempts, next, "max-attempts: " + SafeText.describe(failure), failure);
        }
        Duration delay = backoff(attempts.delivery(), attempts.current());
        LOG.log(
                Level.WARNING,
                () -> "Attempt " + attempts.current() + " of " + maxAttempts + " at " + describe(attempts.delivery())
                        + " failed, and the next is in " + delay.toMillis() + " ms. "
                        + (attempts.current() == 1 ? SafeText.stackTrace(failure) : SafeText.describe(failure)));
        return retry(attempts, next, delay);
    }

    /** The handler called {@link IReceivedMessage#reject}. */
    Outcome rejected(Attempts attempts, int maxAttempts, RejectOptions options) {
        Envelope next = attempts.afterFailure();
        if (options.terminal() || attempts.current() >= maxAttempts) {
            return park(
                    attempts, next, options.reason().orElse(options.terminal() ? "rejected" : "max-attempts"), null);
        }
        return retry(
                attempts,
                next,
                options.redeliveryDelay().orElseGet(() -> backoff(attempts.delivery(), attempts.current())));
    }

    /** No handler on this node takes the type. Another node's may. */
    Outcome unmatched(Attempts attempts) {
        Delivery delivery = attempts.delivery();
        int misses = attempts.unmatched() + 1;
        UnhandledMessageTypeException unhandled = new UnhandledMessageTypeException(
                "No handler of " + delivery.source() + " on this node takes the type '"
                        + SafeText.line(delivery.envelope().headers().get(MessageHeaders.TYPE)) + "'.");
        environment.observer().unhandled(delivery);
        if (misses >= policy.unmatchedMaxAttempts()) {
            return park(attempts, attempts.afterNoMatch(), "no-handler", unhandled);
        }
        LOG.log(
                misses == 1 ? Level.WARNING : Level.DEBUG,
                () -> SafeText.describe(unhandled) + " The " + describe(delivery)
                        + " is retried, for another node to take.");
        return retry(attempts, attempts.afterNoMatch(), backoff(delivery, misses));
    }

    /** The message cannot be given to a handler, now or later. */
    Outcome unusable(Attempts attempts, String reason, @Nullable Throwable cause) {
        return park(attempts, attempts.untried(), reason, cause);
    }

    private Outcome retry(Attempts attempts, Envelope next, Duration delay) {
        Address.Source source = attempts.delivery().source();
        if (delay.compareTo(longestDelay(source)) <= 0) {
            return new Outcome.Redeliver(next, delay, Result.RETRIED);
        }
        Outbox store = outboxFor(attempts.delivery());
        if (store == null) {
            throw connection.unsupported("a redelivery delay of " + delay, remedyForLongDelay(attempts.delivery()));
        }
        return new Outcome.Forward(
                next, () -> store.send(source, List.of(new OutgoingMessage(next, delay, null)), false), Result.RETRIED);
    }

    private Outcome park(Attempts attempts, Envelope message, String reason, @Nullable Throwable cause) {
        String trace = cause == null ? "" : SafeText.stackTrace(cause);
        Envelope letter = message.with(MessageHeaders.DEAD_LETTER_REASON, SafeText.line(reason))
                .with(MessageHeaders.DEAD_LETTER_TIME, environment.now().toString())
                .with(MessageHeaders.DEAD_LETTER_STACK_TRACE, trace);
        String what = "The " + describe(attempts.delivery());
        Address.Queue queue = Optional.ofNullable(policy.deadLetterDestination())
                .map(Address.Queue::new)
                .filter(destination -> !destination.equals(attempts.delivery().source()))
                .orElse(null);
        boolean hasSink = connection.transport() instanceof ISupportsDeadLetter;
        if (!hasSink && queue == null) {
            LOG.log(
                    Level.ERROR,
                    what + " should be parked (" + SafeText.line(reason) + "), but the " + connection.name()
                            + " keeps no dead letters, so it stays where it is. Set tidings.retry.dead-letter-destination to another queue.");
            return retry(attempts, message, backoff(attempts.delivery(), policy.maxAttempts()));
        }
        LOG.log(
                Level.WARNING,
                () -> what + " is parked as a dead letter: " + SafeText.line(reason)
                        + (trace.isEmpty() ? "" : "\n" + trace));
        return hasSink || queue == null
                ? new Outcome.Park(letter)
                : new Outcome.Forward(
                        letter, () -> direct.send(queue, List.of(OutgoingMessage.of(readable(letter)))), Result.PARKED);
    }

    /** A dead letter on an ordinary queue. With its deadline and counts, whoever consumes that queue would park it again. */
    private static Envelope readable(Envelope letter) {
        Map<String, String> headers = new HashMap<>(letter.headers());
        headers.keySet().removeAll(Set.of(MessageHeaders.DEADLINE, MessageHeaders.ATTEMPTS, MessageHeaders.UNMATCHED));
        return new Envelope(headers, letter.body());
    }

    /** The application's function may be wrong in any way, and the message must be retried all the same. */
    public Duration backoff(Delivery delivery, int attempt) {
        Duration longest = outboxFor(delivery) == null
                ? Collections.min(List.of(longestDelay(delivery.source()), Limits.MAX_DURATION))
                : Limits.MAX_DURATION;
        try {
            Duration delay = policy.backoff().after(attempt);
            if (delay.compareTo(longest) > 0) {
                throw connection.unsupported("a backoff of " + delay, remedyForLongDelay(delivery));
            }
            return delay.isNegative() ? Duration.ZERO : delay;
        } catch (RuntimeException e) {
            LOG.log(
                    Level.ERROR,
                    "The retry policy's backoff is unusable, so the default one is used. " + SafeText.describe(e));
            return Collections.min(
                    List.of(longest, RetryPolicy.defaults().backoff().after(attempt)));
        }
    }

    /** A message that waited in the store would leave its source, and the later ones of its key would overtake it. */
    private @Nullable Outbox outboxFor(Delivery delivery) {
        return delivery.envelope().partitionKey() == null ? outbox : null;
    }

    private static String remedyForLongDelay(Delivery delivery) {
        return delivery.envelope().partitionKey() == null
                ? "Shorten it, or set tidings.store.datasource, and the SQL store does it instead."
                : "Shorten it: a message with a partition key must wait in its source to keep its place.";
    }

    private Duration longestDelay(Address.Source source) {
        return connection.require(ISupportsRedeliveryDelay.class, "retries").maxRedeliveryDelay(source);
    }

    public boolean isNonRetryable(Throwable failure) {
        return SafeText.causes(failure).stream()
                .anyMatch(cause -> policy.nonRetryable().stream().anyMatch(listed -> listed.isInstance(cause)));
    }

    private static String describe(Delivery delivery) {
        return "message " + SafeText.line(delivery.envelope().id()) + " of " + delivery.source();
    }
}

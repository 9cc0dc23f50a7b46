package io.tidings.core.dispatch;

import io.tidings.AckMode;
import io.tidings.InvalidMessageException;
import io.tidings.MessageHeaders;
import io.tidings.RejectOptions;
import io.tidings.RetryPolicy;
import io.tidings.core.host.Environment;
import io.tidings.core.host.IMessageObserver.IObservation;
import io.tidings.core.host.IMessageObserver.Result;
import io.tidings.core.host.IWork;
import io.tidings.core.host.SafeText;
import io.tidings.core.loop.Attempts;
import io.tidings.core.loop.Lease;
import io.tidings.core.loop.Outcome;
import io.tidings.core.send.Codec;
import io.tidings.core.send.Correlation;
import io.tidings.core.send.Requests;
import io.tidings.spi.Delivery;
import io.tidings.spi.Envelope;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import org.jspecify.annotations.Nullable;

/** Takes one lease through its attempt: screen, match, decode, invoke, settle. Serves every source. */
public final class Dispatcher {
    private static final Logger LOG = System.getLogger(Dispatcher.class.getName());

    private final Environment environment;
    private final Codec codec;
    private final Verdicts verdicts;
    private final Effects effects;
    private final Requests requests;

    public Dispatcher(Environment environment, Codec codec, Verdicts verdicts, Effects effects, Requests requests) {
        this.environment = environment;
        this.codec = codec;
        this.verdicts = verdicts;
        this.effects = effects;
        this.requests = requests;
    }

    void dispatch(Lease lease, HandlerTable table, boolean ignoreOthers) {
        ReceivedMessage<?> message = open(lease, table, ignoreOthers);
        if (message != null) {
            attempt(message);
        }
    }

    /** Returns the message ready for its handler, or else settles it and returns null. */
    @Nullable
    ReceivedMessage<?> open(Lease lease, HandlerTable table, boolean ignoreOthers) {
        Attempts attempts = Attempts.of(lease.delivery());
        Envelope envelope = lease.delivery().envelope();
        Outcome outcome;
        try {
            HandlerTable.Match match = table.find(envelope.headers().get(MessageHeaders.TYPE));
            if (match == null) {
                outcome = ignoreOthers ? skip(lease.delivery()) : verdicts.unmatched(attempts);
            } else {
                Handler handler = match.next();
                outcome = screen(attempts, handler);
                if (outcome == null) {
                    return new ReceivedMessage<>(
                            lease, attempts, codec.read(envelope.body(), match.bodyType(handler)), handler, this);
                }
            }
        } catch (InvalidMessageException e) {
            outcome = verdicts.unusable(attempts, "unreadable: " + e.getMessage(), e);
        } catch (RuntimeException | Error e) {
            outcome = verdicts.failed(attempts, verdicts.policy().maxAttempts(), e);
        }
        settle(lease, outcome);
        return null;
    }

    Outcome rejected(Attempts attempts, Handler handler, RejectOptions options) {
        return verdicts.rejected(attempts, maxAttempts(handler), options);
    }

    /** A request that is parked will get no answer. */
    void tellRequester(Outcome outcome) {
        Envelope letter = outcome.envelope();
        if (outcome.result() == Result.PARKED && letter != null && Requests.expectsReply(letter)) {
            requests.refuse(letter, letter.headers().getOrDefault(MessageHeaders.DEAD_LETTER_REASON, ""));
        }
    }

    int maxAttempts(Handler handler) {
        return handler.options().maxAttempts().orElse(verdicts.policy().maxAttempts());
    }

    RetryPolicy policy() {
        return verdicts.policy();
    }

    Effects effects() {
        return effects;
    }

    Requests requests() {
        return requests;
    }

    /** Returns null if the message may run. */
    private @Nullable Outcome screen(Attempts attempts, Handler handler) {
        if (attempts.isSuspect()) {
            return attempts.isolate(Duration.ZERO);
        }
        if (attempts.isolated() && attempts.failed() >= maxAttempts(handler)) {
            return verdicts.unusable(
                    attempts, "crashed: its consumer died or lost the lease each time that it ran by itself", null);
        }
        String deadline = attempts.delivery().envelope().headers().get(MessageHeaders.DEADLINE);
        return deadline != null && !environment.now().isBefore(parseDeadline(deadline))
                ? verdicts.unusable(attempts, "expired", null)
                : null;
    }

    private Outcome skip(Delivery delivery) {
        environment.observer().skipped(delivery);
        return Outcome.COMPLETE;
    }

    private void attempt(ReceivedMessage<?> message) {
        Lease lease = message.lease();
        IObservation observation =
                environment.observer().handling(message, message.handler().name());
        Attempt attempt = new Attempt(message);
        try {
            environment.host().inRequestScope(attempt);
        } catch (Throwable failure) {
            observation.end(failure);
            if (lease.isSettled() || attempt.outcome != null) {
                LOG.log(
                        Level.WARNING,
                        "The outcome of the " + lease + " stands, though this followed it: "
                                + SafeText.stackTrace(failure));
            } else {
                attempt.outcome = verdicts.failed(message.attempts(), maxAttempts(message.handler()), failure);
            }
            finish(attempt);
            return;
        }
        observation.end(null);
        finish(attempt);
    }

    private void finish(Attempt attempt) {
        ReceivedMessage<?> message = attempt.message;
        Outcome outcome = attempt.outcome;
        if (outcome == null) {
            message.lease().detach();
            return;
        }
        settle(message.lease(), outcome);
        if (attempt.invoked && message.lease().isCompleted() && message.isUnansweredRequest()) {
            requests.refuse(message.envelope(), message.handler().name() + " returned no answer");
        }
    }

    private void settle(Lease lease, Outcome outcome) {
        if (lease.settle(outcome)) {
            tellRequester(outcome);
        }
    }

    private static Instant parseDeadline(String header) {
        try {
            return Instant.parse(header.strip());
        } catch (DateTimeParseException e) {
            throw new InvalidMessageException(
                    "The " + MessageHeaders.DEADLINE + " header is not an ISO-8601 instant.", e);
        }
    }

    /** The part of an attempt that runs in its request scope. */
    private final class Attempt implements IWork {
        private final ReceivedMessage<?> message;

        /** Null while the message is the handler's to settle. */
        @Nullable
        Outcome outcome;

        /** False for a duplicate that the inbox has caught, whose answer is the first delivery's to give. */
        boolean invoked;

        Attempt(ReceivedMessage<?> message) {
            this.message = message;
        }

        @Override
        public void run() throws Exception {
            Handler handler = message.handler();
            if (handler.transactional()) {
                outcome = effects.run(message, this::invoke);
            } else {
                invoke();
                outcome = handler.options().ackMode() == AckMode.AUTO ? Outcome.COMPLETE : null;
            }
        }

        private void invoke() throws Exception {
            invoked = true;
            Correlation.inherit(message.envelope(), () -> {
                Object answer = message.handler().invocation().invoke(message);
                if (answer != null) {
                    message.reply(answer);
                }
            });
        }
    }
}

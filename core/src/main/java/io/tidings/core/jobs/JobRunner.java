package io.tidings.core.jobs;

import static java.util.Objects.requireNonNull;

import io.tidings.InvalidMessageException;
import io.tidings.LeaseLostException;
import io.tidings.core.dispatch.Verdicts;
import io.tidings.core.host.Environment;
import io.tidings.core.host.IMessageObserver;
import io.tidings.core.host.SafeText;
import io.tidings.core.loop.Attempts;
import io.tidings.core.loop.IProcessor;
import io.tidings.core.loop.Lease;
import io.tidings.core.loop.Outcome;
import io.tidings.jobs.JobStatus;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** Takes the jobs of one type through their attempts: screen, decode, invoke, settle. */
final class JobRunner implements IProcessor {
    private static final Logger LOG = System.getLogger(JobRunner.class.getName());

    private final JobType type;
    private final Environment environment;
    private final JobQueue queue;
    private final Arguments arguments;
    private final Verdicts verdicts;
    private final RunningJobs running;

    JobRunner(
            JobType type,
            Environment environment,
            JobQueue queue,
            Arguments arguments,
            Verdicts verdicts,
            RunningJobs running) {
        this.type = type;
        this.environment = environment;
        this.queue = queue;
        this.arguments = arguments;
        this.verdicts = verdicts;
        this.running = running;
    }

    @Override
    public void process(Lease lease) {
        Attempt attempt = new Attempt(lease);
        Outcome outcome = attempt.screenAndRun();
        running.forget(attempt.run);
        lease.settle(outcome);
    }

    private final class Attempt {
        private final Lease lease;
        private final JobRun run;
        private final Attempts attempts;
        private final JobContext context;

        /** Set once the job has succeeded, so that a failure in closing its request scope does not run it again. */
        private @Nullable Outcome success;

        private boolean stale;

        Attempt(Lease lease) {
            this.lease = lease;
            this.run = JobRun.of(lease.delivery());
            this.attempts = Attempts.of(lease.delivery());
            this.context = new JobContext(lease, attempts.current(), running);
        }

        Outcome screenAndRun() {
            if (context.isCancelled()) {
                return run.finish(JobStatus.CANCELLED, attempts.failed());
            }
            if (attempts.isSuspect()) {
                return attempts.isolate(Duration.ZERO);
            }
            if (attempts.isolated() && attempts.failed() >= type.maxAttempts()) {
                return giveUp(
                        "crashed: its worker died or lost the lease each time that it ran by itself",
                        null,
                        attempts.failed());
            }
            Object value;
            try {
                value = arguments.read(
                        type.definition(), lease.delivery().envelope().body());
            } catch (InvalidMessageException | IllegalArgumentException e) {
                return giveUp("unreadable: " + e.getMessage(), e, attempts.failed());
            }
            try {
                environment.host().inRequestScope(() -> succeed(value));
            } catch (Throwable failure) {
                if (success == null) {
                    return failed(failure);
                }
                LOG.log(
                        Level.WARNING,
                        "The " + this + " has succeeded, though this followed: " + SafeText.stackTrace(failure));
            }
            return requireNonNull(success);
        }

        private void succeed(@Nullable Object value) throws Exception {
            if (!type.definition().transactional()) {
                invoke(value);
                success = Outcome.COMPLETE;
                return;
            }
            environment.transactions().inNewTransaction(() -> {
                invoke(value);
                stale = !queue.complete(List.of(lease.delivery())).isEmpty();
                if (stale) {
                    throw new LeaseLostException("The " + this + " is no longer held, so its transaction rolls back.");
                }
            });
            success = Outcome.COMMITTED;
        }

        private void invoke(@Nullable Object value) throws Exception {
            context.runWithin(
                    type.timeout(), () -> type.definition().invocation().run(value, context));
            if (context.wasCutShort()) {
                throw new CancellationException("The job returned after it was asked to stop.");
            }
            run.finish(JobStatus.SUCCEEDED, attempts.failed());
        }

        private Outcome failed(Throwable failure) {
            if (stale || context.isGone()) {
                LOG.log(
                        Level.WARNING,
                        "The " + this + " is no longer this node's, so this attempt has no result. "
                                + SafeText.describe(failure));
                return Outcome.RELEASE;
            }
            if (context.isCancelled() && context.wasCutShort()) {
                return run.finish(JobStatus.CANCELLED, attempts.failed());
            }
            String reason = context.hasTimedOut() ? "timed out after " + type.timeout() : SafeText.describe(failure);
            if (!context.hasTimedOut() && verdicts.isNonRetryable(failure)) {
                return giveUp("non-retryable: " + reason, failure, attempts.current());
            }
            if (attempts.current() >= type.maxAttempts()) {
                return giveUp("max-attempts: " + reason, failure, attempts.current());
            }
            String trace = run.noteFailure(reason, failure);
            Duration delay = verdicts.backoff(lease.delivery(), attempts.current());
            LOG.log(
                    Level.WARNING,
                    () -> "Attempt " + attempts.current() + " of " + type.maxAttempts() + " at the " + this
                            + " failed, and the next is in " + delay.toMillis() + " ms. "
                            + (attempts.current() == 1 ? trace : reason));
            return new Outcome.Redeliver(attempts.afterFailure(), delay, IMessageObserver.Result.RETRIED);
        }

        private Outcome giveUp(String reason, @Nullable Throwable cause, int failedAttempts) {
            String trace = run.noteFailure(reason, cause);
            LOG.log(Level.WARNING, () -> "The " + this + " has failed, and stays so unless it is retried: " + trace);
            return run.finish(JobStatus.FAILED, failedAttempts);
        }

        @Override
        public String toString() {
            return "job " + SafeText.line(context.id()) + " of type '" + type.name() + "'";
        }
    }
}

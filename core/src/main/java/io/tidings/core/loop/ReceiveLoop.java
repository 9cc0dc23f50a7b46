package io.tidings.core.loop;

import io.tidings.ConsumerStatus;
import io.tidings.ConsumerStatus.State;
import io.tidings.DestinationDeclaration;
import io.tidings.TransportUnavailableException;
import io.tidings.core.connection.Connection;
import io.tidings.core.host.Deadline;
import io.tidings.core.host.Environment;
import io.tidings.core.host.IMessageObserver;
import io.tidings.core.host.IMessageObserver.Result;
import io.tidings.core.host.SafeText;
import io.tidings.spi.ISupportsPush;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Consumes one source: opens it, fetches, and opens it again after any failure, until it is stopped. */
public final class ReceiveLoop {
    private static final Logger LOG = System.getLogger(ReceiveLoop.class.getName());
    private static final Duration CONNECTION_CHECK = Duration.ofMillis(100);
    private static final Duration LAST_SETTLEMENTS = Duration.ofSeconds(3);
    private static final Duration CLOSING = Duration.ofSeconds(5);

    private final DestinationDeclaration source;
    private final Connection connection;
    private final Environment environment;
    private final IProcessor processor;
    private final Holdings holdings;
    private final Workers workers;
    private final Prefetch prefetch;

    private volatile @Nullable Intake intake;
    private volatile @Nullable String failure;
    private volatile boolean paused;
    private volatile boolean stopping;
    private volatile boolean fetching;

    /** Set before the loop looks whether it is paused, and until its intake is let go, so that a pause misses none. */
    private volatile boolean consuming;

    /**
     * @param executor where the processor runs
     * @param observer who hears of settlements
     */
    public ReceiveLoop(
            DestinationDeclaration source,
            Connection connection,
            Environment environment,
            int concurrency,
            Executor executor,
            IProcessor processor,
            IMessageObserver observer) {
        this.source = source;
        this.connection = connection;
        this.environment = environment;
        this.processor = processor;
        this.workers = new Workers(concurrency, executor, this::process);
        this.holdings = new Holdings(source.source(), connection, environment, observer, workers::haveWork);
        this.prefetch = new Prefetch(concurrency, holdings);
    }

    /** Opens the source on this thread before {@link #start}, so that the caller learns what is wrong with it. */
    public void open() {
        intake = connection.call(this::openIntake);
    }

    public void start() {
        fetching = true;
        environment.threads().execute(this::run);
    }

    /**
     * While paused, running work finishes and nothing else is held. Pausing an idle loop waits for its intake to close,
     * since a broker may go on handing messages to an open one.
     */
    public void setPaused(boolean pause) {
        paused = pause;
        if (pause) {
            retireIntake();
        }
        holdings.changed.raise();
        holdings.changed.await(
                () -> !paused || !fetching || holdings.held() > 0 || (intake == null && !consuming),
                Deadline.after(CLOSING));
    }

    /** Stops fetching. {@link #awaitStop} does the rest. */
    public void stop() {
        stopping = true;
        retireIntake();
        workers.releaseWaiting(lease -> true);
        holdings.changed.raise();
    }

    /** Waits for running work until the deadline, then interrupts it and gives back whatever has no outcome. */
    public void awaitStop(Deadline deadline) {
        if (!holdings.changed.await(() -> !fetching && holdings.active() == 0, deadline)) {
            LOG.log(
                    Level.WARNING,
                    holdings.active() + " message(s) of " + source.address()
                            + " were not done within tidings.shutdown-timeout. They go back, and their handlers are interrupted.");
        }
        List<Lease> unfinished = holdings.snapshot();
        // Loops that share a deadline share the time after it, or a broker that hangs would cost it once for each.
        Deadline last = new Deadline(deadline.nanoTime() + LAST_SETTLEMENTS.toNanos());
        holdings.close(deadline.hasPassed() ? last : Deadline.after(LAST_SETTLEMENTS));
        workers.interrupt();
        unfinished.forEach(lease -> lease.intake.close());
    }

    /** Whether the caller is this loop's own work, which must not wait for the loop to stop. */
    public boolean runsCurrentThread() {
        return workers.includeCurrentThread();
    }

    public ConsumerStatus status(List<String> handlers) {
        String trouble = failure != null ? failure : connection.connector().problem();
        String stuck = stuck();
        State state;
        if (stuck != null) {
            state = State.STUCK;
        } else if (paused) {
            state = State.PAUSED;
        } else if (fetching && trouble != null) {
            state = State.FAILING;
        } else {
            state = fetching && intake != null ? State.RUNNING : State.STARTING;
        }
        return new ConsumerStatus(
                source.source(),
                handlers,
                state,
                holdings.held(),
                holdings.total(Result.COMPLETED),
                holdings.total(Result.RETRIED),
                holdings.total(Result.PARKED),
                state == State.FAILING ? trouble : stuck);
    }

    private void run() {
        try {
            int failures = 0;
            while (!stopping && !Thread.currentThread().isInterrupted()) {
                consuming = true;
                if (intake == null && (paused || !connection.connector().isConnected())) {
                    stopConsuming();
                    holdings.changed.await(() -> stopping, Deadline.after(CONNECTION_CHECK));
                    continue;
                }
                Deadline healthy =
                        Deadline.after(connection.connector().backoff().after(failures + 2));
                try {
                    consume();
                } catch (RuntimeException | Error e) {
                    stopConsuming();
                    failures = healthy.hasPassed() ? 1 : failures + 1;
                    fail(e, connection.connector().backoff().after(failures));
                }
            }
            Intake unused = intake;
            if (unused != null) {
                unused.letGo(1);
            }
        } finally {
            fetching = false;
            holdings.changed.raise();
        }
    }

    private void consume() {
        Intake opened = intake;
        Intake current = opened != null ? opened : openIntake();
        intake = current;
        failure = null;
        try {
            Fetcher fetcher = new Fetcher(current, holdings, workers, prefetch, processor);
            while (!stopping
                    && !paused
                    && !current.isRetired()
                    && !Thread.currentThread().isInterrupted()) {
                fetcher.step();
            }
            fetcher.finish();
        } finally {
            intake = null;
            workers.releaseWaiting(lease -> true);
            current.letGo(1);
        }
    }

    private void stopConsuming() {
        consuming = false;
        holdings.changed.raise();
    }

    private Intake openIntake() {
        connection.destinations().prepare(source);
        Intake opened = connection.transport() instanceof ISupportsPush push
                ? new PushIntake(push, source, prefetch.measure().window())
                : new PullIntake(connection, source);
        holdings.renewal.start();
        return opened;
    }

    private void fail(Throwable cause, Duration wait) {
        failure = SafeText.describe(cause);
        connection.destinations().doubt(source.address());
        if (stopping) {
            return;
        }
        if (cause instanceof TransportUnavailableException outage) {
            connection.connector().lost(outage);
        } else {
            LOG.log(
                    Level.WARNING,
                    "Receiving from " + source.address() + " failed, and starts again in " + wait.toMillis() + " ms. "
                            + failure);
            LOG.log(Level.DEBUG, "The failure in full:", cause);
        }
        holdings.changed.await(() -> stopping, Deadline.after(wait));
    }

    private void process(Lease lease) {
        if (stopping || paused || holdings.renewal.hasLapsed(lease)) {
            lease.settle(Outcome.RELEASE);
            return;
        }
        try {
            processor.process(lease);
        } catch (RuntimeException | Error e) {
            LOG.log(Level.ERROR, "Processing the " + lease + " failed. It will be delivered again.", e);
            lease.settle(new Outcome.Redeliver(
                    Attempts.of(lease.delivery()).afterFailure(), Duration.ofSeconds(1), Result.RETRIED));
        }
    }

    private void retireIntake() {
        Intake current = intake;
        if (current != null) {
            current.retire();
        }
    }

    private @Nullable String stuck() {
        long now = System.nanoTime();
        return holdings.snapshot().stream()
                .filter(lease -> !lease.isSettled()
                        && now - lease.receivedAt > environment.stuckAfter().toNanos())
                .min(Comparator.comparingLong(lease -> lease.receivedAt - now))
                .map(lease -> "The " + lease + " has been held for "
                        + TimeUnit.NANOSECONDS.toSeconds(now - lease.receivedAt) + " s without an outcome.")
                .orElse(null);
    }
}

package io.tidings.core.connection;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.tidings.ConfigurationException;
import io.tidings.IBackoff;
import io.tidings.TransportUnavailableException;
import io.tidings.core.host.Deadline;
import io.tidings.core.host.Environment;
import io.tidings.core.host.SafeText;
import io.tidings.core.host.Signal;
import io.tidings.core.host.Threads;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Connects a transport, and connects it again after every outage. Attempts run one at a time: in the background with
 * growing waits, and on the thread of any caller who needs the transport now. So a send works before the container
 * lets threads run, and need not sit out a long wait once the broker is back.
 */
public final class Connector {
    private static final Logger LOG = System.getLogger(Connector.class.getName());
    private static final Duration MAX_DELAY = Duration.ofSeconds(30);

    private enum State {
        DOWN,
        UP,
        GIVEN_UP,
        STOPPED
    }

    private final String name;
    private final Runnable connect;
    private final Threads threads;
    private final Duration initialDelay;
    private final IBackoff backoff;
    private final int maxAttempts;

    private final AtomicReference<State> state = new AtomicReference<>(State.DOWN);
    private final AtomicBoolean attempting = new AtomicBoolean();
    private final AtomicBoolean inBackground = new AtomicBoolean();
    private final Signal changed = new Signal();
    private volatile Deadline nextAttempt = Deadline.after(Duration.ZERO);
    private volatile boolean everConnected;
    private volatile @Nullable RuntimeException lastFailure;

    Connector(String name, Runnable connect, Environment environment) {
        this.name = name;
        this.connect = connect;
        this.threads = environment.threads();
        this.initialDelay = environment
                .settings()
                .positiveDuration("reconnect.initial-delay")
                .orElse(Duration.ofSeconds(1));
        this.backoff = IBackoff.exponential(initialDelay, MAX_DELAY);
        this.maxAttempts =
                environment.settings().integer("reconnect.max-attempts", 0).orElse(0);
    }

    public boolean isConnected() {
        return state.get() == State.UP;
    }

    /** Why it is not connected, or null if it is. */
    public @Nullable String problem() {
        RuntimeException failure = lastFailure;
        return switch (requireNonNull(state.get())) {
            case UP -> null;
            case DOWN ->
                "The " + name + " is not connected" + (failure == null ? " yet." : ": " + SafeText.describe(failure));
            case GIVEN_UP -> "The " + name + " is not connected, and tidings.reconnect.max-attempts are used up.";
            case STOPPED -> "The " + name + " has been stopped with its application.";
        };
    }

    /** The waits between attempts, which also suit anything else that fails for want of the broker. */
    public IBackoff backoff() {
        return backoff;
    }

    /** Begins connecting in the background, unless that is under way or done. */
    public void start() {
        if (state.get() == State.DOWN && inBackground.compareAndSet(false, true)) {
            try {
                threads.execute(this::keepTrying);
            } catch (RejectedExecutionException e) {
                inBackground.set(false); // or no later outage would start it again
                throw e;
            }
        }
    }

    /** Makes one attempt on this thread, and throws only if it shows a mistake in the configuration. */
    public void tryNow() {
        if (!attempt() && lastFailure instanceof ConfigurationException mistake) {
            throw mistake;
        }
    }

    /** Reports that a call found the transport unreachable. */
    public void lost(TransportUnavailableException cause) {
        lastFailure = cause;
        if (state.compareAndSet(State.UP, State.DOWN)) {
            LOG.log(Level.WARNING, problem() + " Connecting again.");
            start();
        }
    }

    void awaitConnected(Deadline deadline) {
        while (!isConnected()) {
            if (state.get() != State.DOWN
                    || deadline.hasPassed()
                    || Thread.currentThread().isInterrupted()) {
                throw new TransportUnavailableException(
                        requireNonNullElse(problem(), "The " + name + " was not connected in time."), lastFailure);
            }
            if (attempting.get()) {
                changed.await(() -> state.get() != State.DOWN || !attempting.get(), deadline);
            } else if (nextAttempt.hasPassed() || lastFailure instanceof ConfigurationException) {
                tryNow();
            } else {
                Deadline turn = nextAttempt;
                changed.await(
                        () -> state.get() != State.DOWN, turn.nanoTime() - deadline.nanoTime() < 0 ? turn : deadline);
            }
        }
    }

    boolean isUsable() {
        return everConnected && !isStopped();
    }

    public boolean isStopped() {
        return state.get() == State.STOPPED;
    }

    void stop() {
        state.set(State.STOPPED);
        changed.raise();
    }

    private void keepTrying() {
        Deadline turn = nextAttempt;
        for (int attempt = 1; !changed.await(() -> state.get() != State.DOWN, turn); attempt++) {
            if (Thread.currentThread().isInterrupted()) {
                return;
            }
            if (attempt()) {
                break;
            }
            Duration wait = backoff.after(attempt);
            turn = Deadline.after(wait);
            if (attempt == maxAttempts && state.compareAndSet(State.DOWN, State.GIVEN_UP)) {
                LOG.log(
                        Level.ERROR,
                        problem() + " Nothing is sent or received until the application restarts.",
                        lastFailure);
                changed.raise();
            } else if (state.get() == State.DOWN && lastFailure != null) {
                LOG.log(Level.WARNING, problem() + " The next attempt is in " + wait.toMillis() + " ms.");
            }
        }
        inBackground.set(false);
        start(); // it may have been lost again while this thread still counted as running
    }

    /** Returns whether the transport is connected afterwards. Does nothing while another thread is at it. */
    private boolean attempt() {
        if (state.get() == State.DOWN && attempting.compareAndSet(false, true)) {
            try {
                if (state.get() == State.DOWN) {
                    connect.run();
                    everConnected = true;
                    lastFailure = null;
                    if (state.compareAndSet(State.DOWN, State.UP)) {
                        LOG.log(Level.INFO, "The " + name + " is connected.");
                    }
                }
            } catch (RuntimeException e) {
                lastFailure = e;
            } catch (LinkageError e) {
                lastFailure = new ConfigurationException("The " + name + " lacks a library: " + e, e);
            } finally {
                nextAttempt = Deadline.after(initialDelay);
                attempting.set(false);
                changed.raise();
            }
        }
        return isConnected();
    }
}

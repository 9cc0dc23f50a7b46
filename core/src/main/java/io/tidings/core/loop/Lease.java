package io.tidings.core.loop;

import static java.util.Objects.requireNonNull;

import io.tidings.LeaseLostException;
import io.tidings.core.host.IMessageObserver.Result;
import io.tidings.core.host.SafeText;
import io.tidings.spi.Delivery;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/** A delivery that this node holds, from its arrival until its one outcome has been recorded. */
public final class Lease {
    private static final AtomicReferenceFieldUpdater<Lease, Outcome> OUTCOME =
            AtomicReferenceFieldUpdater.newUpdater(Lease.class, Outcome.class, "outcome");

    private final Delivery delivery;
    private final Holdings holdings;
    final Intake intake;
    final long receivedAt;

    private volatile @Nullable Outcome outcome;
    private volatile @Nullable CompletableFuture<Result> waiter;
    volatile long renewedAt;
    volatile boolean lost;

    // Guarded by the lock of the holdings.
    boolean detached;
    int slot;

    Lease(Delivery delivery, Holdings holdings, Intake intake, long receivedAt) {
        this.delivery = delivery;
        this.holdings = holdings;
        this.intake = intake;
        this.receivedAt = receivedAt;
        this.renewedAt = receivedAt;
    }

    public Delivery delivery() {
        return delivery;
    }

    public boolean isSettled() {
        return outcome != null;
    }

    /** Whether the outcome that was decided is to complete it. */
    public boolean isCompleted() {
        Outcome decided = outcome;
        return decided != null && decided.result() == Result.COMPLETED;
    }

    /** Whether a renewal has found that the delivery is no longer this node's. */
    public boolean isLost() {
        return lost;
    }

    /** Decides the outcome, which is recorded soon, in a batch. Returns false if one was decided before. */
    public boolean settle(Outcome decided) {
        boolean first = OUTCOME.compareAndSet(this, null, decided);
        if (first) {
            holdings.settler.add(this);
        }
        return first;
    }

    /**
     * Decides the outcome, and waits until it is recorded.
     *
     * @throws IllegalStateException if one was decided before
     * @throws LeaseLostException if it could not be recorded
     */
    public void settleAndWait(Outcome decided) {
        if (!OUTCOME.compareAndSet(this, null, decided)) {
            throw alreadySettled();
        }
        CompletableFuture<Result> recorded = new CompletableFuture<>();
        waiter = recorded;
        holdings.settler.addUrgent(this);
        if (recorded.join() == Result.LOST) {
            throw gone();
        }
    }

    /** Says that the outcome will be decided later, elsewhere. Other messages are fetched in its place meanwhile. */
    public void detach() {
        holdings.detach(this);
    }

    /** Extends the lease now, or throws {@link LeaseLostException}. */
    public void renew() {
        holdings.renewal.renew(List.of(this));
        if (lost) {
            throw gone();
        }
    }

    /** The error for a second outcome. At shutdown the first may have been the loop's own, giving the message back. */
    public RuntimeException alreadySettled() {
        return outcome instanceof Outcome.Release
                ? gone()
                : new IllegalStateException("The " + this + " is already settled.");
    }

    private LeaseLostException gone() {
        return new LeaseLostException("The " + this
                + " is no longer held by this consumer. It is delivered again unless another has settled it.");
    }

    Outcome outcome() {
        return requireNonNull(outcome);
    }

    int size() {
        return delivery.envelope().body().length;
    }

    void recorded(Result result) {
        CompletableFuture<Result> waiting = waiter;
        if (waiting != null) {
            waiting.complete(result);
        }
    }

    @Override
    public String toString() {
        return "message " + SafeText.line(delivery.envelope().id()) + " of " + delivery.source();
    }
}

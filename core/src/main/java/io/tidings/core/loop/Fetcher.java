package io.tidings.core.loop;

import io.tidings.core.host.Deadline;
import io.tidings.spi.Delivery;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;

/** The thread of a {@link ReceiveLoop} that takes messages from one intake and hands them to the workers. */
final class Fetcher {
    private static final Duration IDLE_WAIT = Duration.ofSeconds(30);
    private static final Duration BUSY_WAIT = Duration.ofMillis(100);
    private static final Duration HOARDING = Duration.ofSeconds(5);
    private static final Duration WAIT_FOR_QUIET = Duration.ofSeconds(5);
    private static final Duration WAIT_FOR_ISOLATED = Duration.ofSeconds(30);
    private static final int PUT_BACK_MILLIS = 250;

    /** Only an isolated message is charged for a crash, so no two of them are ever in progress in one application. */
    private static final Semaphore ISOLATION = new Semaphore(1);

    private final Intake intake;
    private final Holdings holdings;
    private final Workers workers;
    private final Prefetch prefetch;
    private final IProcessor processor;

    Fetcher(Intake intake, Holdings holdings, Workers workers, Prefetch prefetch, IProcessor processor) {
        this.intake = intake;
        this.holdings = holdings;
        this.workers = workers;
        this.prefetch = prefetch;
        this.processor = processor;
    }

    /** Fetches once, or waits a moment for room to do so. */
    void step() {
        workers.callWorker(); // in case the executor refused the last one
        Demand demand = prefetch.measure();
        releaseHoard();
        if (!processor.isReady() || isOverrun()) {
            admit(intake.halt());
            holdings.changed.await(intake::isRetired, Deadline.after(BUSY_WAIT));
        } else if (intake.isPushed() || prefetch.isWorthFetching(demand, workers.haveWork())) {
            admit(intake.take(demand, workers.haveWork() ? BUSY_WAIT : IDLE_WAIT));
        } else {
            holdings.changed.await(
                    () -> intake.isRetired() || prefetch.isWorthFetching(prefetch.demand(), workers.haveWork()),
                    Deadline.after(BUSY_WAIT));
        }
    }

    /** Gives back what a feed has sent and no worker has begun. */
    void finish() {
        holdings.add(intake.halt(), intake).forEach(lease -> lease.settle(Outcome.RELEASE));
    }

    private void admit(List<Delivery> deliveries) {
        if (deliveries.isEmpty()) {
            return;
        }
        boolean overrun = isOverrun();
        List<Lease> leases = holdings.add(deliveries, intake);
        List<Lease> isolated = leases.stream()
                .filter(lease -> Attempts.isIsolated(lease.delivery()))
                .toList();
        prefetch.fetched(leases, !isolated.isEmpty());
        if (overrun || intake.isRetired()) {
            leases.forEach(lease -> lease.settle(Outcome.RELEASE));
        } else if (isolated.isEmpty()) {
            workers.add(leases);
        } else {
            leases.removeAll(Set.copyOf(isolated));
            workers.add(leases);
            isolated.subList(1, isolated.size()).forEach(Fetcher::putBack);
            runAlone(isolated.get(0));
        }
    }

    /** A feed's window counts messages, so a turn from small bodies to large ones can overrun the bound on bytes. */
    private boolean isOverrun() {
        return holdings.bytes() > 2 * Prefetch.MAX_BYTES;
    }

    /** The waits are bounded, so that a handler that hangs cannot stop the source. */
    private void runAlone(Lease lease) {
        if (!ISOLATION.tryAcquire()) {
            putBack(lease);
            return;
        }
        try {
            admit(intake.halt());
            holdings.changed.await(() -> intake.isRetired() || holdings.active() <= 1, Deadline.after(WAIT_FOR_QUIET));
            int others = holdings.active() - 1;
            workers.add(List.of(lease));
            holdings.changed.await(
                    () -> intake.isRetired() || lease.isSettled() || holdings.active() <= others,
                    Deadline.after(WAIT_FOR_ISOLATED));
        } catch (RuntimeException e) {
            lease.settle(Outcome.RELEASE);
            throw e;
        } finally {
            ISOLATION.release();
        }
    }

    private static void putBack(Lease lease) {
        lease.settle(Attempts.of(lease.delivery())
                .isolate(Duration.ofMillis(ThreadLocalRandom.current().nextInt(PUT_BACK_MILLIS))));
    }

    /** When handlers slow down, what was fetched at their earlier pace goes back for other nodes to take. */
    private void releaseHoard() {
        if (holdings.active() > 2 * prefetch.window()) {
            long now = System.nanoTime();
            workers.releaseWaiting(lease -> now - lease.receivedAt > HOARDING.toNanos());
        }
    }
}

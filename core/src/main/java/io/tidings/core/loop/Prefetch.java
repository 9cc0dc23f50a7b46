package io.tidings.core.loop;

import java.util.List;

/**
 * Decides how much a loop holds: one message for each worker, and as many more as the workers got through in the last
 * fifth of a second. A slow consumer so holds only what it runs, and a fast one doubles its batches with each round
 * trip. Used by the fetching thread alone.
 */
final class Prefetch {
    static final long MAX_BYTES = 32L << 20;

    private static final int MAX_WINDOW = 4_096;
    private static final int MAX_UNSETTLED = 10_000;
    private static final long PERIOD_NANOS = 200_000_000;

    private final int concurrency;
    private final Holdings holdings;
    private long periodStart = System.nanoTime();
    private long processedBefore;
    private long processedLastPeriod;
    private long typicalSize = 1;
    private int window;
    private boolean cautious;

    Prefetch(int concurrency, Holdings holdings) {
        this.concurrency = concurrency;
        this.holdings = holdings;
        this.window = concurrency;
    }

    /** Measures the workers' pace, and returns what there is room for. */
    Demand measure() {
        long processed = holdings.processed() - processedBefore;
        long elapsed = System.nanoTime() - periodStart;
        if (elapsed >= PERIOD_NANOS) {
            processedLastPeriod = processed * PERIOD_NANOS / elapsed;
            processedBefore += processed;
            periodStart += elapsed;
            processed = 0;
        }
        long wanted = concurrency + Math.min(Math.max(processed, processedLastPeriod), MAX_WINDOW);
        window = cautious ? 1 : (int) Math.max(1, Math.min(wanted, MAX_BYTES / typicalSize));
        return demand();
    }

    /** What there is room for at the pace last measured. Takes no lock. */
    Demand demand() {
        int held = holdings.held();
        int room = Math.min(window - holdings.active(), Math.max(MAX_UNSETTLED, window) - held);
        return new Demand(Math.max(1, held + room), room, MAX_BYTES - holdings.bytes());
    }

    /** Whether to fetch this much now. Small fetches are dear, so they are made only when workers would otherwise go idle. */
    boolean isWorthFetching(Demand demand, boolean workersHaveWork) {
        return demand.bytes() > 0 && demand.messages() >= (workersHaveWork ? Math.max(1, window / 4) : 1);
    }

    int window() {
        return window;
    }

    /** @param withIsolated whether one of them must run alone, in which case the next are fetched one by one */
    void fetched(List<Lease> leases, boolean withIsolated) {
        long bytes = 0;
        for (Lease lease : leases) {
            bytes += lease.size();
        }
        typicalSize = Math.max(1, Math.max(bytes / leases.size(), typicalSize / 2));
        cautious = withIsolated;
    }
}

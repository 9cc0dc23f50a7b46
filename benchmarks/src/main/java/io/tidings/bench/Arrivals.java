package io.tidings.bench;

import java.time.Duration;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;

/** Where every handler reports to. It proves that each of the orders 0 to n - 1 arrived, and times them. */
public final class Arrivals {
    private static final Duration PATIENCE = Duration.ofSeconds(90);
    private static volatile Arrivals current = new Arrivals(0, false);

    private final boolean[] seen;
    private final long[] times;
    private final LongAdder count = new LongAdder();
    private volatile long first;

    private Arrivals(int expected, boolean timeEach) {
        seen = new boolean[expected];
        times = new long[timeEach ? expected : 0];
    }

    public static Arrivals expect(int count, boolean timeEach) {
        Arrivals arrivals = new Arrivals(count, timeEach);
        current = arrivals;
        return arrivals;
    }

    public static void record(int number) {
        Arrivals arrivals = current;
        if (arrivals.first == 0) {
            arrivals.first = System.nanoTime();
        }
        if (arrivals.times.length > 0) {
            arrivals.times[number] = System.nanoTime();
        }
        arrivals.seen[number] = true;
        arrivals.count.increment();
    }

    /** Waits for all, and returns how many came each second, from the first to the last. Throws if one does not come. */
    public double awaitAll() {
        long progress = 0;
        long progressAt = System.nanoTime();
        int proven = 0;
        while (true) {
            long now = System.nanoTime();
            long arrived = count.sum();
            while (arrived >= seen.length && proven < seen.length && seen[proven]) {
                proven++;
            }
            if (proven == seen.length) {
                return seen.length * 1e9 / (now - first);
            }
            if (arrived > progress) {
                progress = arrived;
                progressAt = now;
            } else if (now - progressAt > PATIENCE.toNanos()) {
                throw new IllegalStateException("Only " + arrived + " of " + seen.length + " orders arrived.");
            }
            LockSupport.parkNanos(2_000_000);
        }
    }

    long timeOf(int number) {
        return times[number];
    }
}

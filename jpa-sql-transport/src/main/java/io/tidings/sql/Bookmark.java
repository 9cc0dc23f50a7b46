package io.tidings.sql;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Where a receiver's last claim stopped, for each priority. Until a vacuum, the claim index starts with an entry for
 * every message that has gone, and under an old snapshot each of them costs a visit to the table. Starting at the
 * bookmark skips them, and also skips a row that committed late or was put back, so a scan from the start follows as
 * often as it can while taking a tenth of the time.
 *
 * <p>One thread claims. Any thread may {@link #rewind}.
 */
final class Bookmark {
    private static final int PRIORITIES = 10;
    private static final int REST_PER_SCAN = 9;
    private static final long LONGEST_REST = TimeUnit.SECONDS.toNanos(10);

    /** How long most senders take to commit, in {@link Micros}. */
    private static final long SLACK = 100_000;

    private final long[] times = new long[PRIORITIES];
    private final long[] ids = new long[PRIORITIES];
    private final AtomicLong rewoundTo = new AtomicLong(Long.MAX_VALUE);
    private long rescanAt = System.nanoTime();
    private long startedAt;
    private boolean fromStart;

    /** Makes the next claim start no later than this time, where a row has just become claimable. */
    void rewind(long time) {
        rewoundTo.accumulateAndGet(time, Math::min);
    }

    /** Makes the next claim scan from the start. */
    void forget() {
        rescanAt = System.nanoTime();
    }

    /** Whether the last claim may have passed over something. */
    boolean hasSkipped() {
        return !fromStart;
    }

    void startClaim() {
        startedAt = System.nanoTime();
        fromStart = startedAt - rescanAt >= 0;
        long rewound = rewoundTo.getAndSet(Long.MAX_VALUE);
        long latest = fromStart ? 0 : rewound;
        for (int i = 0; i < PRIORITIES; i++) {
            if (times[i] >= latest) {
                mark(i, latest, 0);
            }
        }
    }

    /** The marks, highest priority first. */
    long[] times() {
        return times;
    }

    long[] ids() {
        return ids;
    }

    /** Notes the last row that a claim scanned. Priority -1 says that it scanned all that was due. */
    void endClaim(long now, int priority, long time, long id) {
        int last = PRIORITIES - 1 - priority;
        for (int i = 0; i < last; i++) {
            mark(i, now - SLACK, 0);
        }
        if (last < PRIORITIES) {
            mark(last, time, id);
        }
        if (fromStart) {
            long ended = System.nanoTime();
            rescanAt = ended + Math.min(LONGEST_REST, REST_PER_SCAN * (ended - startedAt));
        }
    }

    /** The {@link Micros} until a scan from the start that is owed. */
    long untilRescan() {
        return hasSkipped() ? Math.max(1, (rescanAt - System.nanoTime()) / 1_000 + 1) : Claim.NEVER;
    }

    private void mark(int index, long time, long id) {
        times[index] = time;
        ids[index] = id;
    }
}

package io.tidings.core.loop;

import io.tidings.core.host.SafeText;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Runs leases on a bounded number of threads, which it borrows only while there is work. */
final class Workers {
    private static final Logger LOG = System.getLogger(Workers.class.getName());

    /** A thread of a shared executor is handed back this often, so that other tasks get their turn. */
    private static final long TURN_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private static final int LEASES_PER_CLOCK_READING = 16;

    private final int concurrency;
    private final Executor executor;
    private final Consumer<Lease> work;
    private final ConcurrentLinkedQueue<Lease> waiting = new ConcurrentLinkedQueue<>();

    /** The workers that run or have been submitted. */
    private final AtomicInteger workers = new AtomicInteger();

    /** Whether one has been submitted and has not begun. Each that begins calls the next, so they come only as needed. */
    private final AtomicBoolean called = new AtomicBoolean();

    private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
    private volatile boolean refused;

    Workers(int concurrency, Executor executor, Consumer<Lease> work) {
        this.concurrency = concurrency;
        this.executor = executor;
        this.work = work;
    }

    void add(List<Lease> leases) {
        waiting.addAll(leases);
        callWorker();
    }

    boolean haveWork() {
        return !waiting.isEmpty();
    }

    /** Gives back the leases that no worker has begun, oldest first, for as long as they pass a test. */
    void releaseWaiting(Predicate<Lease> test) {
        for (Lease lease = waiting.peek(); lease != null && test.test(lease); lease = waiting.peek()) {
            if (waiting.remove(lease)) {
                lease.settle(Outcome.RELEASE);
            }
        }
    }

    boolean includeCurrentThread() {
        return threads.contains(Thread.currentThread());
    }

    void interrupt() {
        synchronized (threads) {
            threads.forEach(Thread::interrupt);
        }
    }

    /** Adds a worker if there is work, and room for one. */
    void callWorker() {
        while (haveWork() && workers.get() < concurrency && called.compareAndSet(false, true)) {
            if (workers.get() < concurrency) {
                workers.incrementAndGet();
                submit();
                return;
            }
            called.set(false);
        }
    }

    private void submit() {
        try {
            executor.execute(this::run);
            refused = false;
        } catch (RuntimeException e) { // a managed executor that is not running throws IllegalStateException

            LOG.log(
                    refused ? Level.DEBUG : Level.WARNING,
                    "The executor refused a handler. Its messages wait. " + SafeText.describe(e));
            refused = true;
            workers.decrementAndGet();
            called.set(false);
        }
    }

    private static boolean isTurnOver(int done, long end) {
        return done > 0 && done % LEASES_PER_CLOCK_READING == 0 && System.nanoTime() - end >= 0;
    }

    private void run() {
        threads.add(Thread.currentThread());
        called.set(false);
        try {
            long end = System.nanoTime() + TURN_NANOS;
            for (int done = 0; !isTurnOver(done, end); done++) {
                Lease lease = waiting.poll();
                if (lease == null) {
                    break;
                }
                if (done == 0) {
                    callWorker();
                }
                work.accept(lease);
                Thread.interrupted(); // one handler's interrupt is not the next one's
            }
        } finally {
            synchronized (threads) {
                threads.remove(Thread.currentThread());
            }
            workers.decrementAndGet();
            callWorker();
        }
    }
}

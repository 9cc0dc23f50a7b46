package io.tidings.bench;

import java.time.Duration;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** The loads, which are the same for every contender. Each first warms up, and checks that every order got through. */
public final class Workloads {
    public static final int BATCH = 500;

    private static final Duration WARM_UP_ROUND = Duration.ofMillis(750);

    /** Long enough that starting a consumer, which for SmallRye is a whole container, is the lesser part of a round. */
    private static final Duration WARM_UP_DRAIN = Duration.ofSeconds(2);

    private static final int FIRST_BACKLOG = 10_000;
    private static final int LARGEST_BACKLOG = 3_000_000;
    private static final int LATENCY_RATE = 100;

    private Workloads() {}

    /** Handles a backlog that lasts about as long as asked, going by the shorter rounds before it. */
    public static double drain(IContender contender, Duration duration) throws Exception {
        double[] rate = {drain(contender, FIRST_BACKLOG)};
        WarmUp.repeat(() -> rate[0] = drain(contender, backlog(rate[0], WARM_UP_DRAIN)));
        return drain(contender, backlog(rate[0], duration));
    }

    public static double drain(IContender contender, int backlog) throws Exception {
        for (int from = 0; from < backlog; from += BATCH) {
            contender.sendBatch(Order.range(from, Math.min(backlog, from + BATCH)));
        }
        System.gc();
        return contender.drain(backlog);
    }

    /** Sends from several threads, each waiting for one send before it makes the next, while nothing is handled. */
    static double publish(IContender contender, int threads, int batch, Duration duration) throws Exception {
        AtomicInteger sent = new AtomicInteger();
        WarmUp.repeat(() -> sendFor(contender, threads, batch, WARM_UP_ROUND, sent));
        int warmUp = sent.get();
        long start = System.nanoTime();
        sendFor(contender, threads, batch, duration, sent);
        double rate = (sent.get() - warmUp) * 1e9 / (System.nanoTime() - start);
        contender.takeAll(sent.get());
        return rate;
    }

    /** The median milliseconds from the start of a send to its handler, at a steady low rate. */
    @SuppressWarnings("try") // the consumer only needs to be running
    static double latency(IContender contender, Duration duration) throws Exception {
        IContender sender = contender.remote();
        try (AutoCloseable consumer = contender.consume()) {
            WarmUp.repeat(() -> latency(sender, 1_500, 20 * LATENCY_RATE));
            return latency(sender, (int) (duration.toSeconds() * LATENCY_RATE), LATENCY_RATE);
        }
    }

    private static double latency(IContender sender, int count, int rate) throws Exception {
        long[] sentAt = new long[count];
        Arrivals arrivals = Arrivals.expect(count, true);
        for (int number = 0; number < count; number++) {
            LockSupport.parkNanos(1_000_000_000 / rate);
            Order order = Order.of(number);
            sentAt[number] = System.nanoTime();
            sender.send(order);
        }
        arrivals.awaitAll();
        return Results.median(IntStream.range(0, count)
                .mapToObj(number -> (arrivals.timeOf(number) - sentAt[number]) / 1e6)
                .toList());
    }

    private static void sendFor(IContender contender, int threads, int batch, Duration duration, AtomicInteger sent)
            throws Exception {
        long end = System.nanoTime() + duration.toNanos();
        Callable<Void> sender = () -> {
            while (System.nanoTime() < end) {
                int number = sent.getAndAdd(batch);
                if (batch == 1) {
                    contender.send(Order.of(number));
                } else {
                    contender.sendBatch(Order.range(number, number + batch));
                }
            }
            return null;
        };
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        try {
            for (Future<Void> done : pool.invokeAll(Collections.nCopies(threads, sender))) {
                done.get();
            }
        } finally {
            pool.shutdown();
        }
    }

    private static int backlog(double rate, Duration duration) {
        return (int) Math.clamp(rate * duration.toMillis() / 1000, FIRST_BACKLOG, LARGEST_BACKLOG);
    }
}

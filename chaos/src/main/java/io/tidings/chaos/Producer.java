package io.tidings.chaos;

import io.tidings.IQueue;
import io.tidings.chaos.Messages.Notice;
import io.tidings.testing.application.Application;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.LongStream;

/** Sends at a steady rate, in every way, until the run tells it to stop. A send that throws is simply not confirmed. */
final class Producer {
    private static final Logger LOG = System.getLogger(Producer.class.getName());
    private static final int ROLLS_BACK_ONE_IN = 10;

    private final IQueue queue;
    private final Till till;
    private final Journal confirmed = new Journal(Node.folder(), Journal.CONFIRMED);
    private final Random random;
    private long next;

    /** Changes after a failure: a commit that is in doubt may land after later ones, and so has no place in their order. */
    private long accounts;

    /** @param id differs between all producers of a run, and starts their numbers */
    Producer(Application application, int id) {
        this.queue = application.bean(IQueue.class);
        this.till = application.bean(Till.class);
        this.random = new Random(id);
        this.next = (long) id << Integer.SIZE;
        this.accounts = next;
    }

    void run(int perSecond, int transactionalPercent, BooleanSupplier stopped) throws InterruptedException {
        long sold = 0;
        long sent = 0;
        long due = System.nanoTime();
        while (!stopped.getAsBoolean()) {
            boolean transactional = sold * 100 < (sent + 1) * transactionalPercent;
            int count = random.nextInt(4) == 0 ? 1 : 1 + random.nextInt(transactional ? 60 : 400);
            long[] numbers = LongStream.range(next, next + count).toArray();
            next += count;
            sent += count;
            sold += transactional ? count : 0;
            try {
                if (transactional) {
                    sell(numbers);
                } else {
                    notify(numbers);
                }
            } catch (Exception e) {
                accounts = next;
                LOG.log(Level.INFO, "A send failed: " + e);
            }
            due = Math.max(due, System.nanoTime() - TimeUnit.SECONDS.toNanos(1))
                    + TimeUnit.SECONDS.toNanos(count) / perSecond;
            TimeUnit.NANOSECONDS.sleep(due - System.nanoTime());
        }
    }

    private void sell(long[] numbers) throws SQLException {
        try {
            till.sell(numbers, random.nextBoolean() ? accounts + "-" : "", random.nextInt(ROLLS_BACK_ONE_IN) == 0);
            confirmed.note(numbers);
        } catch (Till.Cancelled e) {
            LOG.log(Level.DEBUG, "Rolled back, as planned.");
        }
    }

    private void notify(long[] numbers) {
        List<Notice> notices = Arrays.stream(numbers).mapToObj(Notice::new).toList();
        if (notices.size() == 1) {
            queue.enqueue(notices.get(0));
        } else if (random.nextBoolean()) {
            queue.enqueueBatch(notices);
        } else {
            notices.stream().map(queue::enqueueAsync).toList().forEach(CompletableFuture::join);
        }
        confirmed.note(numbers);
    }
}

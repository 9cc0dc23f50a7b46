package io.tidings.bench.wide;

import io.tidings.Address;
import io.tidings.IMessageAdmin;
import io.tidings.IQueue;
import io.tidings.SendOptions;
import io.tidings.bench.Arrivals;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Fills queues while their handlers are paused, and drains them. */
@ApplicationScoped
public class Backlogs {
    @Inject
    IQueue queue;

    @Inject
    IMessageAdmin admin;

    public static SendOptions to(String destination) {
        return SendOptions.defaults().withDestination(destination);
    }

    public void fill(String name, Load load) {
        load.inBatches(batch -> queue.enqueueBatch(batch, to(name)));
    }

    /** Handles the messages 0 to {@code count} - 1, and returns how many that were each second. */
    public double drain(Address.Source source, int count) {

        Arrivals arrivals = Arrivals.expect(count, false);
        admin.resume(source);

        double rate = arrivals.awaitAll();
        pause(source);
        return rate;
    }

    /** Returns once every message that was fetched has been settled. */
    public void pause(Address.Source source) {
        admin.pause(source);
        await("the handlers to finish", () -> admin.consumers().stream().allMatch(consumer -> consumer.held() == 0));
    }

    public static void await(String what, BooleanSupplier condition) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - start > Duration.ofSeconds(90).toNanos()) {
                throw new IllegalStateException("Gave up waiting for " + what + ".");
            }
            LockSupport.parkNanos(5_000_000);
        }
    }
}

package io.tidings.bench.tidings;

import static io.tidings.bench.IContender.CONCURRENCY;

import com.sun.management.OperatingSystemMXBean;
import io.agroal.api.AgroalDataSource;
import io.agroal.api.AgroalPoolInterceptor;
import io.tidings.Address;
import io.tidings.ConsumerOptions;
import io.tidings.IQueue;
import io.tidings.IReceivedMessage;
import io.tidings.Incoming;
import io.tidings.PartitionKey;
import io.tidings.RejectOptions;
import io.tidings.SendOptions;
import io.tidings.bench.Arrivals;
import io.tidings.bench.Service;
import io.tidings.bench.Sql;
import io.tidings.bench.WarmUp;
import io.tidings.bench.wide.Backlogs;
import io.tidings.bench.wide.Figure;
import io.tidings.bench.wide.Load;
import io.tidings.bench.wide.Meter;
import io.tidings.bench.wide.Parcel;
import io.tidings.testing.application.Application;
import jakarta.enterprise.context.ApplicationScoped;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import javax.sql.DataSource;

/** The SQL transport in adverse conditions, beside its own plain drain. */
final class SelfComparison {
    private static final int BACKLOG = 100_000;
    private static final int PAIRS = 3;
    private static final int KEYS = 1_000;
    private static final int BLOCKED_KEYS = 100;
    private static final int IDLE_CONSUMERS = 50;
    private static final String ORDERS = "orders";
    private static final String KEYED = "keyed";
    private static final SendOptions TO_ORDERS = Backlogs.to(ORDERS);
    private static final Parcel OBSTACLE = Parcel.of(-1, Parcel.SMALL, 0);

    private final Meter meter;
    private final Application application;
    private final Backlogs backlogs;
    private final IQueue queue;
    private final Observed handlers;
    private final AgroalDataSource pool;

    SelfComparison(Service service, Meter meter) {
        this.meter = meter;
        application = Deployments.deploy(
                service,
                Map.of("consumer.orders.enabled", "false", "consumer.keyed.enabled", "false"),
                Backlogs.class,
                Observed.class);
        backlogs = application.bean(Backlogs.class);
        queue = application.bean(IQueue.class);
        handlers = application.bean(Observed.class);
        pool = (AgroalDataSource) application.bean(DataSource.class);
    }

    void measure() throws Exception {
        Map<String, Callable<Double>> drains = new LinkedHashMap<>();
        drains.put("drain-100k-delayed", this::drainBesideDelayed);
        drains.put("drain-100k-behind-blocked-keys", this::drainBesideBlocked);
        drains.put("drain-1000-keys", this::drainKeyed);
        drains.keySet().removeIf(label -> !meter.wants(label));
        boolean tenfold = meter.wants("drain-1m-backlog") || meter.wants("heap-mb-1m-backlog");
        if (tenfold || !drains.isEmpty()) {
            WarmUp.repeat(() -> drain(BACKLOG, 0));
            for (Map.Entry<String, Callable<Double>> each : drains.entrySet()) {
                compare(each.getKey(), each.getValue());
            }
            if (tenfold) {
                drain(BACKLOG, 0);
                double plainHeap = handlers.liveMegabytes();
                compare("drain-1m-backlog", () -> drain(10 * BACKLOG, 0));
                double heap = handlers.liveMegabytes();
                meter.report(new Figure("heap-mb-1m-backlog", heap, plainHeap, "plain drain", plainHeap / heap));
            }
        }
        if (meter.wants("idle-50-cpu-percent") || meter.wants("idle-50-connections")) {
            idle();
        }
        application.close();
    }

    /** Each run follows a plain one, as the machine's speed drifts by more than the differences that matter here. */
    private void compare(String label, Callable<Double> adverse) throws Exception {
        for (int pair = 0; pair < PAIRS; pair++) {
            double plain = drain(BACKLOG, 0);
            double rate = adverse.call();
            meter.report(new Figure(label, rate, plain, "plain drain", rate / plain));
        }
    }

    /** @param obstacles how many of them the handler should meet, each of which then blocks its key */
    private double drain(int count, int obstacles) throws SQLException {
        backlogs.fill(ORDERS, new Load(count, Parcel.SMALL, 0));
        return drain(ORDERS, count, obstacles);
    }

    private double drain(String name, int count, int obstacles) throws SQLException {
        handlers.prepare(count / 2);
        double seconds = count / backlogs.drain(new Address.Queue(name), count) - handlers.secondsWeighing();
        if (handlers.obstacles() != obstacles) {
            throw new IllegalStateException(
                    handlers.obstacles() + " waiting messages were handled, not " + obstacles + ".");
        }
        if (handlers.outOfOrder() > 0) {
            throw new IllegalStateException(handlers.outOfOrder() + " messages were handled out of their key's order.");
        }
        new Sql(pool).execute("truncate tidings_message");
        return count / seconds;
    }

    private double drainBesideDelayed() throws SQLException {
        queue.enqueueBatch(Collections.nCopies(BACKLOG, OBSTACLE), TO_ORDERS.withDelay(Duration.ofDays(1)));
        return drain(BACKLOG, 0);
    }

    private double drainBesideBlocked() throws SQLException {
        for (int key = 0; key < BLOCKED_KEYS; key++) {
            queue.enqueueBatch(
                    Collections.nCopies(1 + BACKLOG / BLOCKED_KEYS, OBSTACLE),
                    TO_ORDERS.withPartitionKey("blocked-" + key));
        }
        return drain(BACKLOG, BLOCKED_KEYS);
    }

    private double drainKeyed() throws SQLException {
        new Load(BACKLOG, Parcel.SMALL, 0)
                .inBatches(batch -> queue.enqueueBatch(
                        batch.stream()
                                .map(parcel -> new Keyed("key-" + parcel.number() % KEYS, parcel))
                                .toList(),
                        Backlogs.to(KEYED)));
        return drain(KEYED, BACKLOG, 0);
    }

    /** The processor time is this JVM's, without the database's. One message each then shows that all were listening. */
    private void idle() throws InterruptedException {
        for (int i = 0; i < IDLE_CONSUMERS; i++) {
            queue.startConsumer(
                    Parcel.class,
                    message -> Arrivals.record(message.body().number()),
                    ConsumerOptions.defaults().withSource("idle-" + i));
        }
        Thread.sleep(5_000);
        AtomicLong connections = watchConnections();
        OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        long millis = 10_000L * meter.seconds();
        long before = system.getProcessCpuTime();
        Thread.sleep(millis);
        double percent = (system.getProcessCpuTime() - before) / 1e6 / millis * 100;
        long most = connections.get();

        Arrivals arrivals = Arrivals.expect(IDLE_CONSUMERS, false);
        new Load(IDLE_CONSUMERS, Parcel.SMALL, 0)
                .each(parcel -> queue.enqueue(parcel, Backlogs.to("idle-" + parcel.number())));
        arrivals.awaitAll();
        meter.report(Figure.alone("idle-50-cpu-percent", percent));
        meter.report(Figure.alone("idle-50-connections", (double) most));
    }

    /** The most that have been in use at once from now on. */
    private AtomicLong watchConnections() {
        pool.getConfiguration().setMetricsEnabled(true);
        AtomicLong most = new AtomicLong(pool.getMetrics().activeCount());
        pool.setPoolInterceptors(List.of(new AgroalPoolInterceptor() {
            @Override
            public void onConnectionAcquire(Connection connection) {
                most.accumulateAndGet(pool.getMetrics().activeCount(), Math::max);
            }
        }));
        return most;
    }

    record Keyed(@PartitionKey String key, Parcel parcel) {}

    /** Handlers that put obstacles off for a day, and weigh the live heap in the middle of a drain. */
    @ApplicationScoped
    static class Observed {
        private final AtomicInteger obstacles = new AtomicInteger();
        private final AtomicInteger outOfOrder = new AtomicInteger();
        private volatile AtomicIntegerArray handledOfKey = new AtomicIntegerArray(KEYS);
        private volatile int weighAt;
        private volatile double liveMegabytes;
        private volatile double secondsWeighing;

        void plain(@Incoming(queue = ORDERS, maxConcurrency = CONCURRENCY) IReceivedMessage<Parcel> message) {
            if (message.body().number() == OBSTACLE.number()) {
                obstacles.incrementAndGet();
                message.reject(RejectOptions.defaults().withRedeliveryDelay(Duration.ofDays(1)));
            } else {
                take(message.body());
            }
        }

        void keyed(@Incoming(queue = KEYED, maxConcurrency = CONCURRENCY) Keyed message) {
            int number = message.parcel().number();
            if (handledOfKey.getAndIncrement(number % KEYS) != number / KEYS) {
                outOfOrder.incrementAndGet();
            }
            take(message.parcel());
        }

        private void take(Parcel parcel) {
            if (parcel.number() == weighAt) {
                long start = System.nanoTime();
                System.gc();
                liveMegabytes = ManagementFactory.getMemoryPoolMXBeans().stream()
                                .map(MemoryPoolMXBean::getCollectionUsage)
                                .filter(Objects::nonNull)
                                .mapToLong(MemoryUsage::getUsed)
                                .sum()
                        / 1e6;
                secondsWeighing = (System.nanoTime() - start) / 1e9;
            }
            Arrivals.record(parcel.number());
        }

        void prepare(int weighAt) {
            this.weighAt = weighAt;
            obstacles.set(0);
            handledOfKey = new AtomicIntegerArray(KEYS);
        }

        int outOfOrder() {
            return outOfOrder.get();
        }

        int obstacles() {
            return obstacles.get();
        }

        double liveMegabytes() {
            return liveMegabytes;
        }

        double secondsWeighing() {
            return secondsWeighing;
        }
    }
}

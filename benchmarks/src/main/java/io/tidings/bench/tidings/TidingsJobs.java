package io.tidings.bench.tidings;

import io.tidings.bench.Arrivals;
import io.tidings.bench.IContender;
import io.tidings.bench.Order;
import io.tidings.bench.Service;
import io.tidings.jobs.IJob;
import io.tidings.jobs.IJobClient;
import io.tidings.jobs.IJobContext;
import io.tidings.jobs.IJobWorker;
import io.tidings.jobs.Job;
import io.tidings.testing.application.Application;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.List;
import java.util.Map;

/** An injected {@link IJobClient}, and a job bean. Finished jobs are kept, as they are by default. */
public final class TidingsJobs implements IContender {
    private static final String NAME = "ship";

    private final Application application;
    private final IJobClient jobs;
    private final IJobWorker worker;

    public TidingsJobs(Service service) {
        application = Deployments.deploy(service, Map.of(), Ship.class);
        jobs = application.bean(IJobClient.class);
        worker = application.bean(IJobWorker.class);
        worker.pause(NAME);
    }

    @Override
    public void send(Order order) {
        jobs.submit(Ship.class, order);
    }

    @Override
    public void sendBatch(List<Order> orders) {
        jobs.submitBatch(Ship.class, orders);
    }

    @Override
    public AutoCloseable consume() {
        worker.resume(NAME);
        return () -> {
            worker.pause(NAME);
            while (worker.status().stream().anyMatch(type -> type.held() > 0)) {
                Thread.sleep(10);
            }
        };
    }

    @Override
    public void close() {
        application.close();
    }

    @ApplicationScoped
    @Job(name = NAME, maxConcurrency = CONCURRENCY)
    public static class Ship implements IJob<Order> {
        @Override
        public void run(Order order, IJobContext context) {
            Arrivals.record(order.number());
        }
    }
}

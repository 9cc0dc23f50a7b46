package io.tidings.bench.tidings;

import io.tidings.Address;
import io.tidings.IQueue;
import io.tidings.Incoming;
import io.tidings.SendOptions;
import io.tidings.bench.Arrivals;
import io.tidings.bench.Charges;
import io.tidings.bench.IContender;
import io.tidings.bench.Order;
import io.tidings.bench.Service;
import io.tidings.bench.Sql;
import io.tidings.testing.application.Application;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.transaction.Transactional;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;

/** An injected {@link IQueue}, and an {@link Incoming} bean. */
public class TidingsQueue implements IContender {
    private static final String ORDERS = "orders";
    private static final String CHARGES = "charges";

    private final Service service;
    private final Application application;
    private final IQueue queue;
    private final Address.Queue source;
    private final SendOptions options;
    private final List<Application> applications = new ArrayList<>();

    public TidingsQueue(Service service) {
        this(service, deploy(service), ORDERS);
        applications.add(application);
    }

    private TidingsQueue(Service service, Application application, String queueName) {
        this.service = service;
        this.application = application;
        this.queue = application.bean(IQueue.class);
        this.source = new Address.Queue(queueName);
        this.options = queueName.equals(ORDERS)
                ? SendOptions.defaults()
                : SendOptions.defaults().withDestination(queueName);
    }

    @Override
    public void send(Order order) {
        queue.enqueue(order, options);
    }

    @Override
    public void sendBatch(List<Order> orders) {
        queue.enqueueBatch(orders, options);
    }

    @Override
    public AutoCloseable consume() {
        return Deployments.resume(application, source);
    }

    @Override
    public void takeAll(int count) throws Exception {
        if (service.transport().equals("sql")) {
            new Sql(application.bean(DataSource.class)).takeAll("tidings_message", count);
        } else {
            drain(count);
        }
    }

    @Override
    public IContender charging() throws SQLException {
        DataSource shop = application.bean(DataSource.class);
        new Charges(shop).create();
        return new TidingsQueue(service, application, CHARGES) {
            @Override
            public double drain(int count) throws Exception {
                double rate = super.drain(count);
                new Sql(shop).takeAll("charge", count);
                return rate;
            }
        };
    }

    @Override
    public IContender remote() {
        Application other = Deployments.deploy(service, Map.of(route(), ORDERS));
        applications.add(other);
        return new TidingsQueue(service, other, ORDERS);
    }

    @Override
    public void close() {
        applications.forEach(Application::close);
    }

    private static Application deploy(Service service) {
        Map<String, String> paused =
                Map.of(route(), ORDERS, "consumer.orders.enabled", "false", "consumer.charges.enabled", "false");
        return service.transport().equals("sql")
                ? Deployments.deploy(service, paused, Shipping.class, Billing.class)
                : Deployments.deploy(service, paused, Shipping.class);
    }

    private static String route() {
        return "route." + Order.class.getName() + ".queue";
    }

    @ApplicationScoped
    static class Shipping {
        void ship(@Incoming(maxConcurrency = CONCURRENCY) Order order) {
            Arrivals.record(order.number());
        }
    }

    @ApplicationScoped
    static class Billing {
        @Inject
        DataSource shop;

        @Transactional
        void charge(@Incoming(queue = CHARGES, maxConcurrency = CONCURRENCY) Order order) {
            new Charges(shop).insert(order);
            Arrivals.record(order.number());
        }
    }
}

package io.tidings.servers.app.observed;

import io.tidings.IQueue;
import io.tidings.IReceivedMessage;
import io.tidings.Incoming;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;

/** Fails once, then sends, and tells which trace each message carried. */
@ApplicationScoped
public class Kitchen {
    public record Order(String dish) {}

    public record Meal(String dish) {}

    public record Wait(String reason) {}

    private final List<String> traces = new CopyOnWriteArrayList<>();
    private final Semaphore releases = new Semaphore(0);

    @Inject
    IQueue queue;

    public void order(String dish) {
        queue.enqueue(new Order(dish));
    }

    public void hang() {
        queue.enqueue(new Wait("oven"));
    }

    public void release() {
        releases.release();
    }

    public String traces() {
        return String.join(",", traces);
    }

    void cook(@Incoming IReceivedMessage<Order> order) {
        note(order);
        if (order.attempt() == 1) {
            throw new IllegalStateException("burnt");
        }
        queue.enqueue(new Meal(order.body().dish()));
    }

    void serve(@Incoming IReceivedMessage<Meal> meal) {
        note(meal);
    }

    void stand(@Incoming Wait wait) throws InterruptedException {
        releases.acquire();
    }

    private void note(IReceivedMessage<?> message) {
        traces.add(message.headers().getOrDefault("traceparent", "00-none").split("-", -1)[1]);
    }
}

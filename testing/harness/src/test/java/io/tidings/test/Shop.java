package io.tidings.test;

import io.tidings.IPubSub;
import io.tidings.IQueue;
import io.tidings.IReceivedMessage;
import io.tidings.Incoming;
import jakarta.enterprise.context.ApplicationScoped;

/** The application under test. */
@ApplicationScoped
class Shop {
    record Order(String id) {}

    record Invoice(String orderId) {}

    record Countdown(int left) {}

    void bill(@Incoming IReceivedMessage<Order> order, IPubSub pubSub) {
        String id = order.body().id();
        if (id.equals("hopeless") || (id.equals("flaky") && order.attempt() == 1)) {
            throw new IllegalStateException("The bank is closed.");
        }
        pubSub.publish(new Invoice(id));
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    void count(@Incoming Countdown countdown, IQueue queue) {
        if (countdown.left() > 0) {
            queue.enqueueAsync(new Countdown(countdown.left() - 1));
        }
    }
}

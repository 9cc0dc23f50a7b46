package io.tidings.docs.examples;

import io.tidings.IMessageScheduler;
import io.tidings.IPubSub;
import io.tidings.IQueue;
import io.tidings.Incoming;
import io.tidings.PartitionKey;
import io.tidings.SendOptions;
import io.tidings.docs.examples.Messages.OrderCancelled;
import io.tidings.docs.examples.Messages.OrderSubmitted;
import io.tidings.docs.examples.Messages.PickOrder;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;

abstract class SendingExamples {
    IQueue queue;
    IPubSub pubSub;
    IMessageScheduler scheduler;

    record QuoteRequest(String sku) {}

    record Quote(String sku, BigDecimal price) {}

    @ApplicationScoped
    public class Checkout {
        @Inject
        IQueue queue;

        @Inject
        IPubSub pubSub;

        public void submit(String orderId) {
            queue.enqueue(new PickOrder(orderId));
            pubSub.publish(new OrderSubmitted(orderId));
        }
    }

    void batches() {
        List<String> ids = pubSub.publishBatch(List.of(new OrderSubmitted("17"), new OrderCancelled("9")));

        CompletableFuture<String> stored = queue.enqueueAsync(new PickOrder("17"));
    }

    void options() {
        queue.enqueue(
                new PickOrder("17"),
                SendOptions.defaults()
                        .withDelay(Duration.ofMinutes(10))
                        .withDeduplicationId("pick-17")
                        .withHeader("tenant", "acme"));
    }

    public record StockChanged(@PartitionKey String sku, int delta) {}

    void scheduling() {
        String token =
                scheduler.schedule(new OrderCancelled("17"), Instant.now().plus(Duration.ofDays(14)));

        boolean wasWaiting = scheduler.cancel(token);
    }

    @ApplicationScoped
    public class Pricing {
        Quote quote(@Incoming QuoteRequest request) {
            return new Quote(request.sku(), new BigDecimal("9.90"));
        }
    }

    void request() {
        Quote quote = queue.request(new QuoteRequest("A-113"), Quote.class, Duration.ofSeconds(5));
    }
}

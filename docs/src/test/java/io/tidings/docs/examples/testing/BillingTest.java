package io.tidings.docs.examples.testing;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.tidings.IPubSub;
import io.tidings.docs.examples.testing.Billing.InvoiceOpened;
import io.tidings.docs.examples.testing.Billing.OrderSubmitted;
import io.tidings.test.MessagingHarness;
import io.tidings.test.TidingsTest;
import jakarta.inject.Inject;
import java.time.Duration;
import org.junit.jupiter.api.Test;

@TidingsTest(value = Billing.class, settings = "tidings.retry.initial-delay=5m")
class BillingTest {
    @Inject
    IPubSub pubSub;

    @Test
    void anOrderIsInvoiced(MessagingHarness harness) {
        pubSub.publish(new OrderSubmitted("A-1"));

        assertEquals("A-1", harness.awaitSent(InvoiceOpened.class).orderId());
    }

    @Test
    void aDeclinedCardIsTriedAgain(MessagingHarness harness) {
        pubSub.publish(new OrderSubmitted("declined"));

        harness.advance(Duration.ofMinutes(5));

        assertEquals(2, harness.retried(OrderSubmitted.class).size());
    }
}

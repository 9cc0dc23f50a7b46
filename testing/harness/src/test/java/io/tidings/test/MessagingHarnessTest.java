package io.tidings.test;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidings.Address;
import io.tidings.IMessageAdmin;
import io.tidings.IQueue;
import io.tidings.SendOptions;
import io.tidings.test.Shop.Countdown;
import io.tidings.test.Shop.Invoice;
import io.tidings.test.Shop.Order;
import jakarta.inject.Inject;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.concurrent.CountDownLatch;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

@TidingsTest(value = Shop.class, settings = "tidings.retry.max-attempts=2")
class MessagingHarnessTest {
    @Inject
    IQueue queue;

    @Inject
    IMessageAdmin admin;

    @Inject
    MessagingHarness harness;

    @Inject
    @ConfigProperty(name = "shop.currency")
    String currency;

    @BeforeEach
    void bePatient() {
        harness.setTimeout(Duration.ofMinutes(1));
    }

    @Test
    void whatIsSentAndHandledIsRecordedByType() {
        queue.enqueue(new Order("1"));
        queue.enqueue(new Order("2"));

        assertThat(harness.awaitHandled(Order.class, order -> order.id().equals("2")))
                .isEqualTo(new Order("2"));
        harness.awaitIdle();
        assertThat(harness.sent(Invoice.class)).containsExactlyInAnyOrder(new Invoice("1"), new Invoice("2"));
        assertThat(harness.handled(Record.class)).containsExactlyInAnyOrder(new Order("1"), new Order("2"));
        harness.clear();
        assertThat(harness.sent(Object.class)).isEmpty();
    }

    @Test
    void aFiveMinuteBackoffRunsWhenTheClockIsAdvancedThatFar() {
        queue.enqueue(new Order("flaky"));

        harness.advance(Duration.ofMinutes(3));
        assertThat(harness.retried(Order.class)).containsExactly(new Order("flaky"));
        assertThat(harness.handled(Order.class)).isEmpty();

        harness.advance(Duration.ofMinutes(2));
        assertThat(harness.handled(Order.class)).containsExactly(new Order("flaky"));
        assertThat(harness.clock().withZone(ZoneId.of("Asia/Tokyo")).instant())
                .isAfter(Instant.now().plusSeconds(240));
    }

    @Test
    void aParkedMessageIsKnownByItsTypeWhetherOrNotAHandlerSawIt() {
        queue.enqueue(new Order("hopeless"));
        queue.enqueue(
                new Invoice("misdirected"),
                SendOptions.defaults().withDestination("order").withTimeToLive(Duration.ofHours(1)));
        queue.enqueue("{".getBytes(UTF_8), SendOptions.defaults().withDestination("order"));

        harness.awaitRetried(Invoice.class);
        harness.advance(Duration.ofMinutes(5));

        assertThat(harness.awaitParked(Order.class)).isEqualTo(new Order("hopeless"));
        assertThat(harness.awaitParked(byte[].class)).asString(UTF_8).isEqualTo("{");
    }

    @Test
    void idleIsNotReportedBetweenTheLinksOfAChain() {
        for (int round = 1; round <= 20; round++) {
            queue.enqueue(new Countdown(49));

            harness.awaitIdle();

            assertThat(harness.handled(Countdown.class)).hasSize(round * 50);
        }
    }

    @Test
    void messagesThatNobodyIsTakingDoNotKeepItBusy() {
        admin.pause(new Address.Queue("order"));
        queue.enqueue(new Order("paused"));
        queue.enqueue(new Invoice("no consumer"));
        queue.enqueue(new Countdown(0), SendOptions.defaults().withDelay(Duration.ofHours(1)));

        harness.awaitIdle();

        assertThat(harness.sent(Object.class)).hasSize(3);
        assertThat(harness.handled(Object.class)).isEmpty();
    }

    @Test
    void aTimeoutSaysWhatWasSeen() {
        queue.enqueue(new Order("hopeless"));
        harness.awaitIdle();
        harness.setTimeout(Duration.ofMillis(20));

        assertThatThrownBy(() -> harness.awaitSent(Invoice.class))
                .isInstanceOf(AssertionError.class)
                .hasMessageContainingAll(
                        "No matching Invoice was sent after 20 ms.",
                        "sent Order[id=hopeless] to queue 'order'",
                        "retried Order[id=hopeless] in queue 'order': Shop.bill(IReceivedMessage, IPubSub) threw"
                                + " java.lang.IllegalStateException: The bank is closed.",
                        "queue 'order': RUNNING");
    }

    @Test
    void aHandlerThatStillRunsKeepsItBusy() throws InterruptedException {
        CountDownLatch began = new CountDownLatch(1);
        CountDownLatch end = new CountDownLatch(1);
        queue.startConsumer(Invoice.class, message -> {
            began.countDown();
            end.await();
        });
        queue.enqueue(new Invoice("slow"));
        began.await();
        harness.setTimeout(Duration.ofMillis(20));

        try {
            assertThatThrownBy(harness::awaitIdle)
                    .hasMessageContainingAll("still busy", "1 message(s) in queue 'invoice'");
        } finally {
            end.countDown();
        }
    }

    @Test
    void theClockDoesNotGoBack() {
        assertThatThrownBy(() -> harness.advance(Duration.ofSeconds(-1))).hasMessageContaining("cannot go back");
    }

    @Test
    void aSettingWithoutItsPrefixOrValueIsRefused() {
        assertThatThrownBy(() -> TestSettings.of("transport=sql")).hasMessageContaining("tidings.key=value");
        assertThatThrownBy(() -> TestSettings.of("tidings.transport")).hasMessageContaining("tidings.key=value");
    }

    @Nested
    class InANestedClass {
        @Test
        void fieldsAndParametersAreFilledToo(MessagingHarness parameter) {
            queue.enqueue(new Order("nested"));

            assertThat(parameter.awaitSent(Order.class)).isEqualTo(new Order("nested"));
            assertThat(currency).isEqualTo("EUR");
        }
    }
}

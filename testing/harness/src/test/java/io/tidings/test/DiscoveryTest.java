package io.tidings.test;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidings.IQueue;
import jakarta.inject.Inject;
import org.junit.jupiter.api.Test;

@TidingsTest
class DiscoveryTest {
    @Inject
    IQueue queue;

    @Test
    void withNoBeansListedTheClassPathIsScanned(MessagingHarness harness) {
        queue.enqueue(new Shop.Order("found"));

        assertThat(harness.awaitSent(Shop.Invoice.class)).isEqualTo(new Shop.Invoice("found"));
    }
}

package io.tidings.memory;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidings.conformance.Recording;
import io.tidings.core.Messaging;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** A managed thread factory or executor that is not running throws {@link IllegalStateException}. */
class StoppedContainerTest extends CoreFixture {
    @Test
    void anAsynchronousSendIsStoredThoughNoThreadCanBeHad() {
        Messaging node = deploy();
        threadFactoryStopped = true;

        assertThat(node.queue().enqueueAsync(new Order("1"))).isCompleted();
        assertThat(backlog(node)).isEqualTo(1);
    }

    @Test
    void aConsumerGoesOnOnceItsExecutorTakesWorkAgain() {
        AtomicBoolean running = new AtomicBoolean();
        handlerExecutor = Optional.of(task -> {
            if (!running.getAndSet(true)) {
                throw new IllegalStateException("not started");
            }
            new Thread(task).start();
        });
        Messaging node = node();
        Recording<Order> handler = consume(node, Order.class);

        awaitIds(handler, node.queue().enqueue(new Order("1")));
    }
}

package io.tidings.memory;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidings.Address;
import io.tidings.DestinationDeclaration;
import io.tidings.core.Messaging;
import io.tidings.core.host.Deadline;
import io.tidings.core.host.IMessageObserver;
import io.tidings.core.loop.IProcessor;
import io.tidings.core.loop.Lease;
import io.tidings.core.loop.Outcome;
import io.tidings.core.loop.ReceiveLoop;
import io.tidings.spi.Delivery;
import io.tidings.spi.IMessageReceiver;
import io.tidings.spi.ISupportsPush;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the loop asks of a transport that it pulls from. */
class FetchingTest extends CoreFixture {
    private final Queue<Integer> askedFor = new ConcurrentLinkedQueue<>();
    private volatile boolean closed;

    @BeforeEach
    void watchReceivers() {
        transport = new AlteredMemory(ISupportsPush.class)
                .replace(
                        "openReceiver",
                        (real, arguments) -> watch(real.openReceiver((DestinationDeclaration) arguments[0])));
    }

    @Test
    void pausingAnIdleConsumerReturnsOnlyOnceItsReceiverIsClosed() {
        Messaging node = node();
        Address.Source source =
                node.queue().startConsumer(Order.class, message -> {}).source();
        eventually(() -> assertThat(askedFor).isNotEmpty());

        node.admin().pause(source);

        assertThat(closed).isTrue();
    }

    @Test
    void aFullLoopThatGetsRoomWhileItDecidesNeverAsksForNothing() {
        Messaging node = node();
        node.queue().enqueueBatch(orders(5));
        ReceiveLoop loop = new ReceiveLoop(
                DestinationDeclaration.of(ORDERS),
                node.connections().get(0),
                environment(),
                1,
                Runnable::run,
                new SettlingWhenAskedIfReady(),
                IMessageObserver.NONE);
        loop.start();
        eventually(() -> assertThat(backlog(node)).isZero());
        loop.stop();
        loop.awaitStop(Deadline.after(Duration.ofSeconds(30)));
        assertThat(askedFor).isNotEmpty().allMatch(count -> count > 0);
    }

    private IMessageReceiver watch(IMessageReceiver real) {
        return new IMessageReceiver() {
            @Override
            public List<Delivery> receive(int maxMessages, long maxBytes, Duration wait) {
                askedFor.add(maxMessages);
                return real.receive(maxMessages, maxBytes, Duration.ofMillis(10));
            }

            @Override
            public void wakeUp() {
                real.wakeUp();
            }

            @Override
            public void close() {
                LockSupport.parkNanos(Duration.ofMillis(100).toNanos()); // as a broker's takes a while
                real.close();
                closed = true;
            }
        };
    }

    /** The loop asks that after it has measured its room, and before it fetches. */
    private static final class SettlingWhenAskedIfReady implements IProcessor {
        private final Queue<Lease> held = new ConcurrentLinkedQueue<>();

        @Override
        public void process(Lease lease) {
            held.add(lease);
        }

        @Override
        public boolean isReady() {
            for (Lease lease = held.poll(); lease != null; lease = held.poll()) {
                lease.settleAndWait(Outcome.COMPLETE);
            }
            return true;
        }
    }
}

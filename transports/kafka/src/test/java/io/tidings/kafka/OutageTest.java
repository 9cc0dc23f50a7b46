package io.tidings.kafka;

import static io.tidings.kafka.Site.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidings.DeadLetterQuery;
import io.tidings.IQueue;
import io.tidings.MessagingException;
import io.tidings.PartitionKey;
import io.tidings.TransportUnavailableException;
import io.tidings.core.Messaging;
import io.tidings.testing.services.Kafka;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class OutageTest {
    record Work(@PartitionKey String key, int number) {}

    @Test
    void anApplicationStartsWithoutItsBrokerAndLosesNothingConfirmedWhenThatIsKilledUnderLoad() throws Exception {
        try (Kafka kafka = Kafka.start();
                Site site = new Site(
                        kafka,
                        "connect-wait-timeout=3s",
                        "reconnect.initial-delay=10ms",
                        "kafka.client.session.timeout.ms=4000")) {
            kafka.kill();
            Messaging messaging = site.start();
            assertThatThrownBy(() -> messaging.queue().enqueue(new Work(null, -1)))
                    .isInstanceOf(TransportUnavailableException.class);

            kafka.restart();
            Set<Integer> handled = ConcurrentHashMap.newKeySet();
            eventually()
                    .ignoreException(TransportUnavailableException.class)
                    .until(() -> messaging
                                    .queue()
                                    .startConsumer(
                                            Work.class,
                                            message ->
                                                    handled.add(message.body().number()))
                            != null);
            try (Load load = new Load(messaging.queue())) {
                eventually().until(() -> handled.size() > 300);
                kafka.kill();
                eventually()
                        .until(() -> load.failures.get() > 0
                                && !messaging.connections().get(0).connector().isConnected());
                kafka.restart();
                int before = load.confirmed.size();
                eventually().until(() -> load.confirmed.size() > before + 300);
                load.stop();

                eventually().until(() -> handled.containsAll(load.confirmed));
            }
            assertThat(handled).doesNotContain(-1);
            assertThat(messaging.deadLetters().count(DeadLetterQuery.all())).isZero();
        }
    }

    private static final class Load implements AutoCloseable {
        final Set<Integer> confirmed = ConcurrentHashMap.newKeySet();
        final AtomicInteger failures = new AtomicInteger();
        private final AtomicInteger numbers = new AtomicInteger();
        private final ExecutorService senders = Executors.newFixedThreadPool(4);

        Load(IQueue queue) {
            IntStream.range(0, 4).forEach(sender -> senders.execute(() -> send(queue)));
        }

        void stop() throws InterruptedException {
            senders.shutdown();
            assertThat(senders.awaitTermination(Site.PATIENCE.toSeconds(), TimeUnit.SECONDS))
                    .isTrue();
        }

        @Override
        public void close() {
            senders.shutdownNow();
        }

        private void send(IQueue queue) {
            while (!senders.isShutdown()) {
                int number = numbers.incrementAndGet();
                try {
                    queue.enqueue(new Work(number % 2 == 0 ? null : "k" + number % 50, number));
                    confirmed.add(number);
                } catch (MessagingException e) {
                    failures.incrementAndGet();
                }
            }
        }
    }
}

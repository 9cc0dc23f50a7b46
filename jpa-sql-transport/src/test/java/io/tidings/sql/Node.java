package io.tidings.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidings.Address;
import io.tidings.DestinationDeclaration;
import io.tidings.MessageHeaders;
import io.tidings.SourceStatus;
import io.tidings.conformance.PlainContext;
import io.tidings.spi.Delivery;
import io.tidings.spi.Envelope;
import io.tidings.spi.IMessageReceiver;
import io.tidings.spi.ITransportContext;
import io.tidings.spi.OutgoingMessage;
import jakarta.persistence.spi.PersistenceProvider;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.sql.DataSource;

/** One connected transport, standing in for one process. Messages are known by their ids. */
final class Node implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofSeconds(60);
    static final Address.Queue QUEUE = new Address.Queue("orders");

    /** With these, only a notification or a known due time can wake a receiver within a test's patience. */
    static final String[] NO_POLLING = {"sql.polling-interval=1h", "sql.lock-duration=1h"};

    static final String[] QUICK_POLLING = {"sql.polling-interval=50ms", "sql.max-polling-interval=200ms"};

    final SqlTransport transport;

    Node(ITransportContext context) {
        transport = (SqlTransport) new SqlTransportProvider().create(context);
        try {
            transport.connect();
        } catch (RuntimeException e) {
            transport.close();
            throw e;
        }
    }

    static Node on(DataSource pool, String... settings) {
        return new Node(new PlainContext(settings(settings), resources(pool)));
    }

    static Map<String, String> settings(String... lines) {
        Map<String, String> settings =
                new HashMap<>(Map.of("tidings.sql.datasource", "pool", "tidings.service", "shop"));
        settings.putAll(PlainContext.parse(lines));
        return settings;
    }

    static Map<String, Object> resources(DataSource pool) {
        return resources(pool, new org.eclipse.persistence.jpa.PersistenceProvider());
    }

    static Map<String, Object> resources(DataSource pool, PersistenceProvider jpa) {
        return Map.of("pool", pool, "jpa", jpa);
    }

    static OutgoingMessage message(String id) {
        return OutgoingMessage.of(new Envelope(Map.of(MessageHeaders.ID, id), id.getBytes(UTF_8)));
    }

    static OutgoingMessage keyed(String id, String key) {
        return OutgoingMessage.of(message(id).envelope().with(MessageHeaders.PARTITION_KEY, key));
    }

    static OutgoingMessage delayed(OutgoingMessage message, Duration delay) {
        return new OutgoingMessage(message.envelope(), delay, null);
    }

    static List<OutgoingMessage> many(int count, IntFunction<OutgoingMessage> message) {
        return IntStream.range(0, count).mapToObj(message).toList();
    }

    static List<String> ids(List<Delivery> deliveries) {
        return deliveries.stream().map(delivery -> delivery.envelope().id()).toList();
    }

    /** Receives exactly this many. */
    static List<Delivery> take(IMessageReceiver receiver, int count) {
        List<Delivery> taken = new ArrayList<>();
        while (taken.size() < count) {
            List<Delivery> batch = receiver.receive(count - taken.size(), Long.MAX_VALUE, PATIENCE);
            assertThat(batch)
                    .as("deliveries after %d of %d", taken.size(), count)
                    .isNotEmpty();
            taken.addAll(batch);
        }
        return taken;
    }

    /** What is due at this moment. */
    static List<Delivery> look(IMessageReceiver receiver) {
        return receiver.receive(100, Long.MAX_VALUE, Duration.ZERO);
    }

    /** Runs tasks at the same time, each on a thread of its own, and fails if any does. */
    static <T> List<T> atOnce(int count, IntFunction<Callable<T>> task) throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(count);
        try {
            List<T> results = new ArrayList<>();
            for (Future<T> result :
                    threads.invokeAll(IntStream.range(0, count).mapToObj(task).toList(), 4, TimeUnit.MINUTES)) {
                results.add(result.get());
            }
            return results;
        } finally {
            threads.shutdownNow();
        }
    }

    static <T> Future<T> inBackground(Callable<T> task) {
        FutureTask<T> future = new FutureTask<>(task);
        Thread thread = new Thread(future);
        thread.setDaemon(true);
        thread.start();
        return future;
    }

    Node ensure(Address... addresses) {
        transport.ensure(Stream.of(addresses).map(DestinationDeclaration::of).toList());
        return this;
    }

    /** Creates a source if need be, and opens a receiver on it. */
    IMessageReceiver open(Address.Source source) {
        return ensure(source).transport.openReceiver(DestinationDeclaration.of(source));
    }

    void send(Address destination, OutgoingMessage... messages) {
        transport.send(destination, List.of(messages));
    }

    /** Receives and completes exactly this many, and returns their ids. */
    List<String> drain(IMessageReceiver receiver, int count) {
        List<String> ids = new ArrayList<>();
        while (ids.size() < count) {
            List<Delivery> batch = receiver.receive(Math.min(1_000, count - ids.size()), Long.MAX_VALUE, PATIENCE);
            assertThat(batch).as("deliveries after %d of %d", ids.size(), count).isNotEmpty();
            assertThat(transport.complete(batch)).isEmpty();
            ids.addAll(ids(batch));
        }
        return ids;
    }

    SourceStatus status(Address.Source source) {
        return transport.inspect(Set.of(source)).stream()
                .filter(status -> status.source().equals(source))
                .findAny()
                .orElseThrow();
    }

    @Override
    public void close() {
        transport.close();
    }
}

package io.tidings.memory;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tidings.Address;
import io.tidings.ConsumerOptions;
import io.tidings.ConsumerStatus;
import io.tidings.DeadLetter;
import io.tidings.DeadLetterQuery;
import io.tidings.IMessageHandler;
import io.tidings.MessageHeaders;
import io.tidings.MessagingSetup;
import io.tidings.ReceiveOptions;
import io.tidings.RetryPolicy;
import io.tidings.SendOptions;
import io.tidings.SourceStatus;
import io.tidings.conformance.PlainContext;
import io.tidings.conformance.PlainHost;
import io.tidings.conformance.Recording;
import io.tidings.core.Messaging;
import io.tidings.core.dispatch.HandlerMethod;
import io.tidings.core.host.Environment;
import io.tidings.core.host.IMessageObserver;
import io.tidings.core.host.ITransactionControl;
import io.tidings.spi.Envelope;
import io.tidings.spi.OutgoingMessage;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadFactory;
import java.util.stream.IntStream;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;

/** Runs the real core on one memory broker, for the behaviour that does not depend on the transport. */
abstract class CoreFixture {
    static final Duration PATIENCE = Duration.ofSeconds(20);
    static final SendOptions SEND = SendOptions.defaults();
    static final ConsumerOptions CONSUME = ConsumerOptions.defaults();
    static final ReceiveOptions AT_ONCE = ReceiveOptions.defaults().withWait(Duration.ZERO);
    static final Address.Queue ORDERS = new Address.Queue("order");

    record Order(String id) {}

    /** These apply to the nodes that are made afterwards. */
    MessagingSetup setup = new MessagingSetup();

    AlteredMemory transport = new AlteredMemory();
    Clock clock = Clock.systemUTC();
    IMessageObserver observer = IMessageObserver.NONE;
    Optional<Executor> handlerExecutor = Optional.empty();
    volatile boolean threadFactoryStopped;
    final List<HandlerMethod> methods = new ArrayList<>();
    final Map<String, Object> beans = new HashMap<>(Map.of("broker", new MemoryBroker()));

    final PlainTransactions transactions = new PlainTransactions();
    final List<Thread> threads = new CopyOnWriteArrayList<>();
    private final List<Messaging> nodes = new ArrayList<>();

    @AfterEach
    final void closeNodes() {
        nodes.forEach(Messaging::close);
    }

    /** Starts a node that retries at once, unless the setup has a retry policy of its own. */
    final Messaging node(String... settings) {
        Messaging node = deploy(settings);
        node.start();
        return node;
    }

    /** For a test that runs a part of the core by itself. */
    final Environment environment() {
        return Environment.of(new Host(new PlainContext(Map.of(), beans)), setup);
    }

    final Messaging deploy(String... settings) {
        Map<String, String> all = PlainContext.parse("transport=memory", "reconnect.initial-delay=20ms");
        if (setup.retry().equals(RetryPolicy.defaults())) {
            all.putAll(PlainContext.parse("retry.initial-delay=0"));
        }
        all.putAll(PlainContext.parse(settings));
        Messaging node = new Messaging(new Host(new PlainContext(all, beans)), setup, methods, List.of(transport));
        nodes.add(node);
        return node;
    }

    static <T> Recording<T> consume(Messaging node, Class<T> type) {
        return consume(node, type, CONSUME, message -> {});
    }

    static <T> Recording<T> consume(Messaging node, Class<T> type, ConsumerOptions options, IMessageHandler<T> then) {
        Recording<T> handler = new Recording<>(then);
        node.queue().startConsumer(type, handler, options);
        return handler;
    }

    static <T> IMessageHandler<T> throwing(Exception failure) {
        return message -> {
            throw failure;
        };
    }

    /** Stores a message as a sender in another language would. Headers are names and values in turn. */
    static void sendForeign(Messaging node, Address destination, String body, String... headers) {
        Map<String, String> all =
                new HashMap<>(Map.of(MessageHeaders.ID, UUID.randomUUID().toString()));
        for (int i = 0; i < headers.length; i += 2) {
            all.put(headers[i], headers[i + 1]);
        }
        node.connections()
                .get(0)
                .transport()
                .send(destination, List.of(OutgoingMessage.of(new Envelope(all, body.getBytes(UTF_8)))));
    }

    static List<Order> orders(int count) {
        return IntStream.range(0, count).mapToObj(i -> new Order("o" + i)).toList();
    }

    static DeadLetter awaitDeadLetter(Messaging node) {
        eventually(() ->
                assertThat(node.deadLetters().count(DeadLetterQuery.all())).isEqualTo(1));
        return node.deadLetters().list(DeadLetterQuery.all()).get(0);
    }

    static void awaitIds(Recording<?> handler, String... ids) {
        eventually(() -> assertThat(handler.ids()).containsExactlyInAnyOrder(ids));
    }

    static long backlog(Messaging node) {
        return node.admin().sources().stream().mapToLong(SourceStatus::backlog).sum();
    }

    static ConsumerStatus status(Messaging node) {
        return node.admin().consumers().get(0);
    }

    static CompletableFuture<Void> inBackground(Runnable work) {
        return CompletableFuture.runAsync(work, task -> new Thread(task).start());
    }

    static void eventually(ThrowingRunnable assertion) {
        await().atMost(PATIENCE)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10))
                .pollInSameThread()
                .untilAsserted(assertion);
    }

    private final class Host extends PlainHost {
        Host(PlainContext context) {
            super(context);
        }

        @Override
        public Clock clock() {
            return clock;
        }

        @Override
        public IMessageObserver observer() {
            return observer;
        }

        @Override
        public ITransactionControl transactions() {
            return transactions;
        }

        @Override
        public Optional<Executor> handlerExecutor() {
            return handlerExecutor;
        }

        @Override
        public ThreadFactory threads() {
            return work -> {
                if (threadFactoryStopped) {
                    throw new IllegalStateException("stopped");
                }
                Thread thread = super.threads().newThread(work);
                threads.add(thread);
                return thread;
            };
        }
    }
}

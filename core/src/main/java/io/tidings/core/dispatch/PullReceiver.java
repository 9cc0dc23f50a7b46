package io.tidings.core.dispatch;

import io.tidings.AckMode;
import io.tidings.Address;
import io.tidings.ConsumerOptions;
import io.tidings.IQueue;
import io.tidings.IReceivedMessage;
import io.tidings.ReceiveOptions;
import io.tidings.core.connection.Connection;
import io.tidings.core.host.Deadline;
import io.tidings.core.host.Environment;
import io.tidings.core.loop.Lease;
import io.tidings.core.loop.PullSource;
import io.tidings.core.routing.MessageTypes;
import io.tidings.core.routing.Router;
import io.tidings.core.routing.Topology;
import io.tidings.core.routing.TypeHierarchy;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;

/** {@link IQueue#receive}: the dispatcher's way in, with the caller in the handler's place. */
public final class PullReceiver {
    private static final Duration IDLE_CHECK = Duration.ofSeconds(1);

    /** How long past its wait a receive goes on through messages that are expired, unreadable or of other types. */
    private static final Duration PASSING_OVER = Duration.ofSeconds(1);

    private static final ConsumerOptions MANUAL = ConsumerOptions.defaults().withAckMode(AckMode.MANUAL);

    private final Environment environment;
    private final Connection connection;
    private final Router router;
    private final Topology topology;
    private final MessageTypes types;
    private final Dispatcher dispatcher;
    private final Map<Address.Queue, PullSource> sources = new ConcurrentHashMap<>();
    private final AtomicBoolean watching = new AtomicBoolean();

    public PullReceiver(
            Environment environment,
            Connection connection,
            Router router,
            Topology topology,
            MessageTypes types,
            Dispatcher dispatcher) {
        this.environment = environment;
        this.connection = connection;
        this.router = router;
        this.topology = topology;
        this.types = types;
        this.dispatcher = dispatcher;
    }

    public <T> Optional<IReceivedMessage<T>> receive(Class<T> type, ReceiveOptions options) {
        Class<?> routeType = options.routeType().orElse(type);
        types.register(type);
        Address.Queue queue = options.source().map(Address.Queue::new).orElseGet(() -> queueOf(routeType));
        topology.carries(queue, routeType);
        Handler caller = ConsumerSettings.of(environment.settings(), queue.name())
                .applyTo(new Handler("receive", type, MANUAL, false, message -> null));
        HandlerTable table = new HandlerTable(List.of(caller), types);
        PullSource source = connection.call(() -> source(queue)); // refused once the application has stopped
        Deadline deadline = Deadline.after(options.waitTime());
        Deadline lastChance = Deadline.after(options.waitTime().plus(PASSING_OVER));
        for (List<Lease> taken = source.take(1, deadline); !taken.isEmpty(); taken = source.take(1, deadline)) {
            @SuppressWarnings("unchecked") // the table has no handler for any other type
            IReceivedMessage<T> message = (IReceivedMessage<T>) dispatcher.open(taken.get(0), table, false);
            if (message != null) {
                return Optional.of(message);
            }
            if (lastChance.hasPassed()) {
                break;
            }
        }
        return Optional.empty();
    }

    public void close(Deadline deadline) {
        sources.values().forEach(source -> source.close(deadline));
    }

    private Address.Queue queueOf(Class<?> type) {
        List<Address.Queue> queues = TypeHierarchy.leaves(type).stream()
                .map(leaf -> Binder.routeOf(router.queues(), leaf))
                .distinct()
                .toList();
        if (queues.size() > 1) {
            throw new IllegalArgumentException(
                    "The subtypes of " + type.getName() + " go to " + queues + ". Name one as the source.");
        }
        return queues.get(0);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // runs until the core's threads stop
    private PullSource source(Address.Queue queue) {
        if (watching.compareAndSet(false, true)) {
            environment.threads().every(IDLE_CHECK, () -> sources.values().forEach(PullSource::closeIfIdle));
        }
        return sources.computeIfAbsent(
                queue,
                key -> new PullSource(topology.describe(queue), connection, environment, environment.observer()));
    }
}

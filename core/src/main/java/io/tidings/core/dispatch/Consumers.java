package io.tidings.core.dispatch;

import io.tidings.Address;
import io.tidings.ConfigurationException;
import io.tidings.ConsumerStatus;
import io.tidings.DestinationDeclaration;
import io.tidings.Incoming;
import io.tidings.core.connection.Connection;
import io.tidings.core.host.Deadline;
import io.tidings.core.host.Environment;
import io.tidings.core.loop.Attempts;
import io.tidings.core.loop.ReceiveLoop;
import io.tidings.core.routing.MessageTypes;
import io.tidings.core.routing.Topology;
import io.tidings.spi.ISupportsOrdering;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** This node's consumers, one for each source, from deployment to shutdown. */
public final class Consumers {
    private final Environment environment;
    private final Connection connection;
    private final Topology topology;
    private final MessageTypes types;
    private final Dispatcher dispatcher;

    /** Changed under this object's lock, which also guards the flags. Read without it. */
    private final Map<Address.Source, SourceConsumer> bySource = Collections.synchronizedMap(new LinkedHashMap<>());

    private boolean started;
    private boolean stopped;

    public Consumers(
            Environment environment,
            Connection connection,
            Topology topology,
            MessageTypes types,
            Dispatcher dispatcher) {
        this.environment = environment;
        this.connection = connection;
        this.topology = topology;
        this.types = types;
        this.dispatcher = dispatcher;
    }

    /** Checks the application's {@link Incoming} methods and declares the topology. Does no I/O. */
    public synchronized void deploy(Binder binder, List<HandlerMethod> methods) {
        List<Binding> bindings = binder.bind(methods);
        bindings.forEach(this::noteKeys);
        topology.declareRoutes();
        bindings.stream().map(Binding::handler).filter(Handler::transactional).forEach(dispatcher.effects()::check);
        try {
            bindings.stream()
                    .collect(Collectors.groupingBy(Binding::source, LinkedHashMap::new, Collectors.toList()))
                    .forEach((source, shared) -> {
                        SourceConsumer consumer = create(shared);
                        topology.declare(consumer.declaration());
                        bySource.put(source, consumer);
                    });
        } catch (IllegalStateException e) {
            throw new ConfigurationException(String.valueOf(e.getMessage()), e);
        }
    }

    public synchronized void start() {
        started = true;
        all().forEach(consumer -> consumer.loop().start());
    }

    /** Stops all at once, and then waits for them. */
    public void stop(Deadline deadline) {
        List<SourceConsumer> stopping;
        synchronized (this) {
            stopped = true;
            stopping = all();
            bySource.clear();
        }
        stopping.forEach(consumer -> consumer.loop().stop());
        stopping.forEach(consumer -> finish(consumer, deadline));
    }

    public List<ConsumerStatus> statuses() {
        return all().stream()
                .map(consumer -> consumer.loop()
                        .status(consumer.handlers().stream().map(Handler::name).toList()))
                .toList();
    }

    public List<HandlerSummary> summaries() {
        List<HandlerSummary> summaries = new ArrayList<>();
        for (SourceConsumer consumer : all()) {
            for (Handler handler : consumer.handlers()) {
                summaries.add(new HandlerSummary(
                        handler.name(),
                        handler.messageType(),
                        consumer.declaration().source(),
                        dispatcher.policy().withMaxAttempts(dispatcher.maxAttempts(handler)),
                        handler.transactional() && dispatcher.effects().areExactlyOnce()));
            }
        }
        return summaries;
    }

    public Optional<ReceiveLoop> loopOf(Address.Source source) {
        return Optional.ofNullable(bySource.get(source)).map(SourceConsumer::loop);
    }

    /** Adds a handler that is started in code, and returns once its source is bound. */
    synchronized void attach(Binding binding) {
        if (stopped) {
            throw new IllegalStateException("No consumer can start, because the application is stopping.");
        }
        SourceConsumer running = bySource.get(binding.source());
        if (running != null) {
            checkOrder(running.declaration(), binding.handler());
            running.add(binding.handler());
            connection.run(() -> connection.destinations().prepare(running.declaration()));
            return;
        }
        noteKeys(binding);
        SourceConsumer consumer = create(List.of(binding));
        connection.run(() -> connection.destinations().prepare(consumer.declaration()));
        if (started) {
            if (binding.enabled()) {
                consumer.loop().open();
            }
            consumer.loop().start();
        }
        connection.destinations().keep(consumer.declaration());
        bySource.put(binding.source(), consumer);
    }

    void detach(Binding binding) {
        SourceConsumer consumer;
        synchronized (this) {
            consumer = bySource.get(binding.source());
            if (consumer == null) {
                return;
            }
            if (consumer.handlers().size() > 1) {
                consumer.remove(binding.handler());
                return;
            }
            bySource.remove(binding.source());
            if (!topology.isDeclared(binding.source())) {
                connection.destinations().withdraw(binding.source());
            }
        }
        consumer.loop().stop();
        Deadline deadline = Deadline.after(environment.shutdownTimeout());
        if (consumer.loop().runsCurrentThread()) {
            environment.threads().execute(() -> finish(consumer, deadline));
        } else {
            finish(consumer, deadline);
        }
    }

    /** The transport checks this when a source is opened, and so not for a handler that joins later. */
    private void checkOrder(DestinationDeclaration source, Handler joining) {
        if (!source.ordered()
                && types.isKeyed(joining.messageClass())
                && connection.transport() instanceof ISupportsOrdering ordering
                && ordering.needsOrderedDestination()) {
            throw new ConfigurationException(joining.name() + " needs key order, but " + source.address()
                    + " is being consumed without it. Give the type a destination of its own, or create this one anew with tidings.destination."
                    + source.address().name() + ".ordered=true.");
        }
    }

    private void noteKeys(Binding binding) {
        topology.carries(binding.source(), binding.handler().messageClass());
        if (binding.source() instanceof Address.Subscription subscription) {
            topology.carries(subscription.topic(), binding.handler().messageClass());
        }
    }

    private SourceConsumer create(List<Binding> shared) {
        Binding first = shared.get(0);
        List<Handler> handlers = shared.stream().map(Binding::handler).toList();
        int attempts = handlers.stream().mapToInt(dispatcher::maxAttempts).max().orElseThrow();
        DestinationDeclaration declaration = topology.describe(first.source())
                .withTemporary(first.handler().options().temporary() && first.source() instanceof Address.Subscription)
                .withMaxDeliveries(Math.clamp(attempts + 1L, Attempts.SUSPECT_COUNT, Integer.MAX_VALUE));
        SourceConsumer consumer = new SourceConsumer(declaration, handlers, dispatcher, types, connection, environment);
        consumer.loop().setPaused(!first.enabled());
        return consumer;
    }

    private void finish(SourceConsumer consumer, Deadline deadline) {
        consumer.loop().awaitStop(deadline);
        if (consumer.declaration().temporary()
                && !bySource.containsKey(consumer.declaration().source())) {
            connection.discard(consumer.declaration().source());
        }
    }

    private List<SourceConsumer> all() {
        return List.copyOf(bySource.values());
    }
}

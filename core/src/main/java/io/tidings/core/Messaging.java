package io.tidings.core;

import io.tidings.ConfigurationException;
import io.tidings.IDeadLetterStore;
import io.tidings.IMessageAdmin;
import io.tidings.IMessageRouter;
import io.tidings.IMessageScheduler;
import io.tidings.IMessageTopology;
import io.tidings.IPubSub;
import io.tidings.IQueue;
import io.tidings.MessagingSetup;
import io.tidings.RetryPolicy;
import io.tidings.core.admin.DeadLetterStore;
import io.tidings.core.admin.MessageAdmin;
import io.tidings.core.connection.Connection;
import io.tidings.core.connection.Providers;
import io.tidings.core.dispatch.Binder;
import io.tidings.core.dispatch.ConsumerHandles;
import io.tidings.core.dispatch.Consumers;
import io.tidings.core.dispatch.Dispatcher;
import io.tidings.core.dispatch.Effects;
import io.tidings.core.dispatch.HandlerMethod;
import io.tidings.core.dispatch.HandlerSummary;
import io.tidings.core.dispatch.Inbox;
import io.tidings.core.dispatch.PullReceiver;
import io.tidings.core.dispatch.RetrySettings;
import io.tidings.core.dispatch.Verdicts;
import io.tidings.core.host.Deadline;
import io.tidings.core.host.Environment;
import io.tidings.core.host.IHost;
import io.tidings.core.host.TopologyMode;
import io.tidings.core.jobs.JobDefinition;
import io.tidings.core.jobs.Jobs;
import io.tidings.core.routing.MessageTypes;
import io.tidings.core.routing.Router;
import io.tidings.core.routing.Topology;
import io.tidings.core.send.Codec;
import io.tidings.core.send.DirectPath;
import io.tidings.core.send.Encoder;
import io.tidings.core.send.Outbox;
import io.tidings.core.send.Paths;
import io.tidings.core.send.Requests;
import io.tidings.core.send.Scheduler;
import io.tidings.core.send.Sender;
import io.tidings.spi.ITransportProvider;
import io.tidings.spi.Settings;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import javax.sql.DataSource;

/**
 * One application's messaging, from deployment to shutdown. Sends work as soon as it is made; handlers wait for {@link
 * #start}.
 */
public final class Messaging implements AutoCloseable {
    private static final Logger LOG = System.getLogger(Messaging.class.getName());
    private static final Duration LAST_SENDS = Duration.ofSeconds(3);

    private final Environment environment;
    private final Connection transport;
    private final Optional<Connection> store;
    private final Optional<Outbox> outbox;
    private final Optional<Inbox> inbox;
    private final MessageTypes types;
    private final Router router;
    private final Topology topology;
    private final Sender sender;
    private final Requests requests;
    private final Consumers consumers;
    private final ConsumerHandles handles;
    private final PullReceiver receiver;
    private final MessageAdmin admin;
    private final IQueue queue;
    private final IPubSub pubSub;
    private final IMessageScheduler scheduler;
    private final Jobs jobs;
    private final AtomicBoolean started = new AtomicBoolean();
    private final AtomicBoolean closed = new AtomicBoolean();

    /**
     * Checks the settings, routes and handlers. Does no I/O, starts no thread and asks for no bean.
     *
     * @throws ConfigurationException naming the key or the method that is wrong
     */
    public Messaging(IHost host, MessagingSetup setup, List<HandlerMethod> methods) {
        this(host, setup, methods, List.of());
    }

    /** @param preferred transports to use in place of those on the class path with the same names */
    public Messaging(
            IHost host, MessagingSetup setup, List<HandlerMethod> methods, List<ITransportProvider> preferred) {
        this(host, setup, methods, List.of(), preferred);
    }

    /** @param jobBeans the jobs that this node can run */
    public Messaging(
            IHost host,
            MessagingSetup setup,
            List<HandlerMethod> methods,
            List<JobDefinition> jobBeans,
            List<ITransportProvider> preferred) {
        Settings settings = host.settings();
        Providers providers = new Providers(host.classLoader(), preferred);
        SettingKeys.check(settings, providers.settingKeys());
        environment = Environment.of(host, setup);
        transport = providers.transport(environment);
        store = providers.store(environment, transport);

        types = new MessageTypes(host.classLoader());
        router = new Router(settings, setup, types);
        topology = new Topology(settings, setup, router, types, transport);

        Codec codec = new Codec(host);
        DirectPath direct = new DirectPath(environment, transport, topology);
        Optional<Connection> brokersStore = store.filter(sql -> !transport.joinsTransactions());
        outbox = brokersStore.map(sql -> new Outbox(environment, sql, direct));
        inbox = brokersStore.map(sql -> new Inbox(environment, sql));
        Encoder encoder = new Encoder(environment, transport, types, topology, codec);
        Paths paths = new Paths(environment, direct, outbox.orElse(null));
        sender = new Sender(environment, encoder, paths);
        scheduler = new Scheduler(environment, router, encoder, paths, sender);
        requests = new Requests(environment, transport, router, sender, codec);

        RetryPolicy retry = RetrySettings.apply(settings, setup.retry(), types);
        Verdicts verdicts = new Verdicts(environment, retry, transport, direct, outbox.orElse(null));
        Effects effects = new Effects(environment, transport, inbox.orElse(null));
        Dispatcher dispatcher = new Dispatcher(environment, codec, verdicts, effects, requests);
        Binder binder = new Binder(environment, transport, router, types);
        consumers = new Consumers(environment, transport, topology, types, dispatcher);
        consumers.deploy(binder, methods);
        handles = new ConsumerHandles(binder, consumers);
        receiver = new PullReceiver(environment, transport, router, topology, types, dispatcher);

        jobs = new Jobs(
                environment,
                store.orElse(transport),
                jobBeans,
                codec,
                retry.maxAttempts(),
                jobQueue -> new Verdicts(environment, retry, jobQueue, direct, null));
        admin = new MessageAdmin(environment, transport, consumers, direct);
        queue = new Queues(router.queues(), sender, handles, receiver, requests);
        pubSub = new PubSub(router.topics(), sender, handles);
    }

    /**
     * Connects in the background and lets handlers run. Waits for no thread. A broker that is down does not fail this.
     *
     * @throws ConfigurationException if a datasource does not exist, or {@code tidings.topology=validate} finds a fault
     */
    public void start() {
        if (closed.get() || !started.compareAndSet(false, true)) {
            return;
        }
        store.ifPresent(sql -> checkDataSources());
        if (environment.topologyMode() == TopologyMode.VALIDATE) {
            transport.connector().tryNow();
        }
        connections().forEach(connection -> connection.connector().start());
        outbox.ifPresent(box -> box.relay().start());
        inbox.ifPresent(Inbox::start);
        consumers.start();
        jobs.start();
        admin.start();
    }

    /** Stops taking messages and jobs, lets running ones finish, and gives the rest back. Sends go on working. */
    public void stopHandlers() {
        stopHandlers(Deadline.after(environment.shutdownTimeout()));
    }

    private void stopHandlers(Deadline deadline) {
        jobs.stop();
        consumers.stop(deadline);
        jobs.awaitStop(deadline);
    }

    /** Stops the handlers, finishes pending sends, and ends every thread. */
    @Override
    public void close() {
        if (!closed.compareAndSet(false, true)) {
            return;
        }
        Deadline deadline = Deadline.after(environment.shutdownTimeout());
        List<Runnable> steps = new ArrayList<>();
        steps.add(() -> stopHandlers(deadline));
        steps.add(handles::release);
        steps.add(() -> receiver.close(Deadline.after(LAST_SENDS)));
        steps.add(() -> requests.close(Deadline.after(LAST_SENDS)));
        steps.add(() -> sender.flush(deadline.hasPassed() ? Deadline.after(LAST_SENDS) : deadline));
        outbox.map(Outbox::relay)
                .ifPresent(
                        relay -> steps.addAll(List.of(relay::stop, () -> relay.awaitStop(Deadline.after(LAST_SENDS)))));
        connections().forEach(connection -> steps.add(connection::close));
        steps.add(environment.threads()::stop);
        for (Runnable step : steps) {
            try {
                step.run();
            } catch (RuntimeException e) {
                LOG.log(Level.WARNING, "A step of the shutdown failed. The others go on.", e);
            }
        }
    }

    public IQueue queue() {
        return queue;
    }

    public IPubSub pubSub() {
        return pubSub;
    }

    public IMessageScheduler scheduler() {
        return scheduler;
    }

    public Jobs jobs() {
        return jobs;
    }

    public IMessageRouter router() {
        return router;
    }

    public IMessageTopology topology() {
        return topology;
    }

    public IDeadLetterStore deadLetters() {
        return new DeadLetterStore(transport);
    }

    public IMessageAdmin admin() {
        return admin;
    }

    /** Every handler that is listening, for each of its sources. */
    public List<HandlerSummary> handlers() {
        return consumers.summaries();
    }

    /** The message types that routes, handlers and sends have named so far. */
    public MessageTypes types() {
        return types;
    }

    /** The transport, and the store if that is separate. */
    public List<Connection> connections() {
        return Stream.concat(Stream.of(transport), store.stream()).distinct().toList();
    }

    /** The host, its threads and the settings. */
    public Environment environment() {
        return environment;
    }

    /** Present when a broker has a store. */
    public Optional<Outbox> outbox() {
        return outbox;
    }

    private void checkDataSources() {
        for (String key : List.of("sql.datasource", "store.datasource")) {
            try {
                environment
                        .settings()
                        .text(key)
                        .ifPresent(name -> environment.host().lookup(name, DataSource.class));
            } catch (ConfigurationException e) {
                throw new ConfigurationException(Settings.PREFIX + key + ": " + e.getMessage(), e);
            }
        }
    }
}

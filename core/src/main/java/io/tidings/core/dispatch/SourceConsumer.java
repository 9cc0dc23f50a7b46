package io.tidings.core.dispatch;

import io.tidings.Address;
import io.tidings.DestinationDeclaration;
import io.tidings.core.connection.Connection;
import io.tidings.core.host.Environment;
import io.tidings.core.loop.IProcessor;
import io.tidings.core.loop.Lease;
import io.tidings.core.loop.ReceiveLoop;
import io.tidings.core.routing.MessageTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.stream.Stream;

/** The handlers of one source on this node, and the one loop that they share. */
final class SourceConsumer implements IProcessor {
    private static final int DEFAULT_CONCURRENCY = 8;

    private final DestinationDeclaration source;
    private final Dispatcher dispatcher;
    private final MessageTypes types;
    private final int concurrency;
    private final ReceiveLoop loop;
    private volatile HandlerTable table;
    private volatile boolean ignoreOthers;
    private volatile boolean transactional;

    SourceConsumer(
            DestinationDeclaration source,
            List<Handler> handlers,
            Dispatcher dispatcher,
            MessageTypes types,
            Connection connection,
            Environment environment) {
        this.source = source;
        this.dispatcher = dispatcher;
        this.types = types;
        this.concurrency = handlers.stream()
                .flatMap(handler -> handler.options().maxConcurrency().stream())
                .findFirst()
                .orElse(DEFAULT_CONCURRENCY);
        this.table = new HandlerTable(List.of(), types);
        Executor executor = task -> environment
                .host()
                .handlerExecutor()
                .orElse(environment.threads())
                .execute(task);
        this.loop =
                new ReceiveLoop(source, connection, environment, concurrency, executor, this, environment.observer());
        handlers.forEach(this::add);
    }

    @Override
    public void process(Lease lease) {
        boolean skipsOthers = ignoreOthers; // read before the table, as it is written after it
        dispatcher.dispatch(lease, table, skipsOthers);
    }

    @Override
    public boolean isReady() {
        return !transactional || dispatcher.effects().arePossible();
    }

    DestinationDeclaration declaration() {
        return source;
    }

    ReceiveLoop loop() {
        return loop;
    }

    List<Handler> handlers() {
        return table.handlers();
    }

    void add(Handler handler) {
        int wanted = handler.options().maxConcurrency().orElse(concurrency);
        if (wanted != concurrency) {
            throw new IllegalStateException(
                    handler.name() + " asks for maxConcurrency " + wanted + " on " + source.address() + ", where "
                            + handlers().stream().map(Handler::name).toList() + " run with " + concurrency
                            + ". They share one loop, so make them agree.");
        }
        setHandlers(Stream.concat(handlers().stream(), Stream.of(handler)).toList());
    }

    /** Not for the last handler, whose loop is stopped instead. */
    void remove(Handler handler) {
        List<Handler> rest = new ArrayList<>(handlers());
        rest.remove(handler);
        setHandlers(rest);
    }

    private void setHandlers(List<Handler> handlers) {
        // In this order, so that no message of a handler that is being added can be skipped.
        table = new HandlerTable(handlers, types);
        ignoreOthers = source.address() instanceof Address.Subscription
                && handlers.stream().anyMatch(handler -> handler.options().ignoreOthers());
        transactional = handlers.stream().anyMatch(Handler::transactional);
    }
}

package io.tidings.cdi;

import io.tidings.DestinationDeclaration;
import io.tidings.memory.MemoryProvider;
import io.tidings.spi.IMessageTransport;
import io.tidings.spi.ISupportsDeduplication;
import io.tidings.spi.ISupportsDelayedDelivery;
import io.tidings.spi.ISupportsScheduling;
import io.tidings.spi.ISupportsTransactions;
import io.tidings.spi.ITransportContext;
import io.tidings.spi.ITransportProvider;
import jakarta.inject.Singleton;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** The transport "broker": the memory transport without transactions, schedules, long delays and deduplication, so that it needs the store. */
public final class BrokerProvider implements ITransportProvider {
    static final Duration LONGEST_RETRY = Duration.ofMillis(500);

    private static final Set<Class<?>> HIDDEN = Set.of(
            ISupportsTransactions.class,
            ISupportsScheduling.class,
            ISupportsDelayedDelivery.class,
            ISupportsDeduplication.class);

    /** Add this bean to see what the broker is asked to create. */
    @Singleton
    static class Created {
        final List<DestinationDeclaration> all = new CopyOnWriteArrayList<>();
    }

    @Override
    public String name() {
        return "broker";
    }

    @Override
    public Set<String> settingKeys() {
        return Set.of("broker.durable", "broker.schedules");
    }

    @Override
    public IMessageTransport create(ITransportContext context) {
        ITransportContext outsideTransactions = altered(
                context,
                ITransportContext.class,
                HIDDEN,
                Map.of("transaction", Optional.empty()),
                (method, arguments) -> {});
        Map<String, Object> answers = Map.of(
                "isDurable",
                context.settings().flag("broker.durable").orElse(false),
                "maxRedeliveryDelay",
                LONGEST_RETRY);
        return altered(
                new MemoryProvider().create(outsideTransactions),
                IMessageTransport.class,
                context.settings().flag("broker.schedules").orElse(false)
                        ? Set.of(ISupportsTransactions.class)
                        : HIDDEN,
                answers,
                (method, arguments) -> {
                    if (method.equals("ensure")) {
                        context.bean(Created.class)
                                .ifPresent(created -> ((List<?>) arguments[0])
                                        .forEach(one -> created.all.add((DestinationDeclaration) one)));
                    }
                });
    }

    private static <T> T altered(
            T target,
            Class<T> type,
            Set<Class<?>> hidden,
            Map<String, Object> answers,
            BiConsumer<String, Object[]> watcher) {
        Class<?>[] interfaces = Stream.of(target.getClass().getInterfaces())
                .filter(capability -> !hidden.contains(capability))
                .toArray(Class<?>[]::new);
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), interfaces, (proxy, method, arguments) -> {
            watcher.accept(method.getName(), arguments);
            try {
                return answers.containsKey(method.getName())
                        ? answers.get(method.getName())
                        : method.invoke(target, arguments);
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        }));
    }
}

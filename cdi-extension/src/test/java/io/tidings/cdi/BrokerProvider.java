package io.tidings.cdi;

import io.tidings.memory.MemoryProvider;
import io.tidings.spi.IMessageTransport;
import io.tidings.spi.ISupportsTransactions;
import io.tidings.spi.ITransportContext;
import io.tidings.spi.ITransportProvider;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The transport "broker": the memory transport without transactions, so that it needs an outbox and an inbox. */
public final class BrokerProvider implements ITransportProvider {
    @Override
    public String name() {
        return "broker";
    }

    @Override
    public Set<String> settingKeys() {
        return Set.of();
    }

    @Override
    public IMessageTransport create(ITransportContext context) {
        return withoutTransactions(
                new MemoryProvider().create(withoutTransactions(context, ITransportContext.class)),
                IMessageTransport.class);
    }

    private static <T> T withoutTransactions(T target, Class<T> type) {
        Class<?>[] interfaces = Stream.of(target.getClass().getInterfaces())
                .filter(capability -> capability != ISupportsTransactions.class)
                .toArray(Class<?>[]::new);
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), interfaces, (proxy, method, arguments) -> {
            try {
                return method.getName().equals("transaction") ? Optional.empty() : method.invoke(target, arguments);
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        }));
    }
}

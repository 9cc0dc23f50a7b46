package io.tidings.memory;

import io.tidings.spi.IMessageTransport;
import io.tidings.spi.ITransportContext;
import io.tidings.spi.ITransportProvider;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The memory transport with some capabilities hidden, and some methods replaced. */
final class AlteredMemory implements ITransportProvider {
    interface Replacement {
        Object call(MemoryTransport real, Object[] arguments) throws Exception;
    }

    private final MemoryProvider memory = new MemoryProvider();
    private final Set<Class<?>> hidden;
    private final Map<String, Replacement> replacements = new ConcurrentHashMap<>();

    AlteredMemory(Class<?>... hidden) {
        this.hidden = Set.of(hidden);
    }

    AlteredMemory replace(String method, Replacement replacement) {
        replacements.put(method, replacement);
        return this;
    }

    void restore(String method) {
        replacements.remove(method);
    }

    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // each caller knows the method that it replaces
    static <T> List<T> list(Object argument) {
        return (List<T>) argument;
    }

    @Override
    public String name() {
        return memory.name();
    }

    @Override
    public Set<String> settingKeys() {
        return memory.settingKeys();
    }

    @Override
    public IMessageTransport create(ITransportContext context) {
        MemoryTransport real = (MemoryTransport) memory.create(context);
        Class<?>[] shown = Stream.of(MemoryTransport.class.getInterfaces())
                .filter(type -> !hidden.contains(type))
                .toArray(Class<?>[]::new);
        return (IMessageTransport) Proxy.newProxyInstance(
                getClass().getClassLoader(), shown, (proxy, method, arguments) -> {
                    try {
                        Replacement replacement = replacements.get(method.getName());
                        return replacement == null ? method.invoke(real, arguments) : replacement.call(real, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }
}

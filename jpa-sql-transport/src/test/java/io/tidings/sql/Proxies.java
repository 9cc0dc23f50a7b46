package io.tidings.sql;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;

/** Makes stand-ins for JDBC objects. */
final class Proxies {
    private Proxies() {}

    static <T> T of(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(Proxies.class.getClassLoader(), new Class<?>[] {type}, handler));
    }
}

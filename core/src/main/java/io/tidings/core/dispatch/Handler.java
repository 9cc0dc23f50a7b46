package io.tidings.core.dispatch;

import io.tidings.ConsumerOptions;
import io.tidings.Incoming;
import io.tidings.core.routing.TypeHierarchy;
import java.lang.reflect.Type;

/** A handler as the dispatcher sees it, whether it is an {@link Incoming} method or was started in code. */
record Handler(String name, Type messageType, ConsumerOptions options, boolean transactional, IInvocation invocation) {
    Class<?> messageClass() {
        return TypeHierarchy.erase(messageType);
    }

    boolean isRaw() {
        return messageType.equals(byte[].class);
    }

    boolean accepts(Class<?> type) {
        return isRaw() || messageClass().isAssignableFrom(type);
    }
}

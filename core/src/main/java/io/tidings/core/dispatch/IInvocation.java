package io.tidings.core.dispatch;

import io.tidings.IReceivedMessage;
import org.jspecify.annotations.Nullable;

/** Calls a handler. */
@FunctionalInterface
public interface IInvocation {
    /** Returns the answer to a request, or null if there is none. Throws what the handler threw, unwrapped. */
    @Nullable
    Object invoke(IReceivedMessage<?> message) throws Exception;
}
